import { groupBy } from '../support/collections.ts';
import { parseReference } from '../tickets/reference.ts';
import type { Ticket } from '../tickets/ticket.ts';
import type { Entry } from './entry.ts';

// Linking finds tickets only by these keys. So some tickets can be linked without the rest, and with the same result,
// as long as none of them searches for a key that one of the rest has.

/** The key of the tickets that an id, a file name or a dated number can mean. */
export function keyOf(reference: string): string {
  const { number, stem } = parseReference(reference);
  return number ?? `id ${stem}`;
}

/** The keys that a ticket has. It also searches for each, as tickets that share one bear on each other. */
export function keysOf({ id, number, threadKey }: Ticket): string[] {
  return [...new Set([number, keyOf(id), ...(threadKey ? [`thread ${threadKey}`] : [])])];
}

/** A ticket's number within its day, in the form in which it is compared. */
export function seqOf({ number, date }: Ticket): string {
  return number.slice(date.length + 1);
}

/** Splits entries into the smallest groups that can each be linked alone. All keep their order. */
export function linkedGroups(entries: Entry[]): Entry[][] {
  const holders = new Map<string, Entry>();
  const leaders = new Map<Entry, Entry>();
  const leaderOf = (entry: Entry): Entry => {
    let leader = entry;
    for (let next = leaders.get(leader); next; next = leaders.get(leader)) leader = next;
    if (leader !== entry) leaders.set(entry, leader);
    return leader;
  };
  const join = (entry: Entry, other: Entry | undefined): void => {
    const [a, b] = [leaderOf(entry), leaderOf(other ?? entry)];
    if (a !== b) leaders.set(a, b);
  };
  for (const entry of entries) {
    for (const key of keysOf(entry.ticket)) {
      join(entry, holders.get(key));
      holders.set(key, entry);
    }
  }
  const bySeq = groupBy(entries, ({ ticket }) => seqOf(ticket));
  for (const entry of entries) {
    for (const search of entry.searches) {
      if ('key' in search) join(entry, holders.get(search.key));
      else for (const other of bySeq.get(search.seq) ?? []) if (other.ticket.date <= search.until) join(entry, other);
    }
  }
  return [...groupBy(entries, leaderOf).values()];
}
