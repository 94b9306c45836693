import { isDeepStrictEqual } from 'node:util';
import type { Snapshot } from './snapshot.ts';
import type { TicketSummary } from './tickets.ts';

/** Up to this many tickets, sending them all costs less than a frame. */
const FEW_TICKETS = 200;

/** What turns one snapshot into the next, or null if they are the same. */
export function changesBetween(before: Snapshot, after: Snapshot): Snapshot | null {
  const changed: TicketSummary[] = [];
  const removed: string[] = [];
  let ids: Set<string> | undefined;
  let next = 0;
  for (const old of before.tickets) {
    const now = after.tickets[next];
    if (now?.id === old.id) {
      if (!isSame(old, now)) changed.push(now);
      next++;
      continue;
    }
    ids ??= new Set(after.tickets.map(({ id }) => id));
    // The order has changed, which only a whole snapshot can say.
    if (ids.has(old.id)) return after;
    removed.push(old.id);
  }
  const tickets = [...changed, ...after.tickets.slice(next)];
  const same =
    tickets.length + removed.length === 0 && isDeepStrictEqual({ ...before, tickets }, { ...after, tickets });
  if (same) return null;
  return after.tickets.length > FEW_TICKETS ? { ...after, tickets, removed } : after;
}

/** Folds a snapshot from the server into the one before it. */
export function mergeSnapshot(before: Snapshot, { removed, ...after }: Snapshot): Snapshot {
  if (!removed) return after;
  if (removed.length + after.tickets.length === 0) return { ...after, tickets: before.tickets };
  const tickets = new Map([...before.tickets, ...after.tickets].map((ticket) => [ticket.id, ticket]));
  for (const id of removed) tickets.delete(id);
  return { ...after, tickets: [...tickets.values()] };
}

/** A deep comparison of whole tickets would be several times slower. */
function isSame(a: TicketSummary, b: TicketSummary): boolean {
  if (a === b) return true;
  for (const key of Object.keys(b) as (keyof TicketSummary)[]) {
    const [x, y] = [a[key], b[key]];
    const bothEmpty = Array.isArray(x) && Array.isArray(y) && x.length + y.length === 0;
    if (x !== y && !bothEmpty && !isDeepStrictEqual(x, y)) return false;
  }
  return true;
}
