import { basename, dirname, join } from 'node:path';
import { isKnown } from '../tickets/address.ts';
import type { Listing } from '../tickets/folder.ts';
import { likelyName } from '../tickets/likely.ts';
import type { NearMiss } from '../tickets/ticket.ts';
import { type Board, type Entry, isUnfinished } from './entry.ts';
import type { History } from './history.ts';

const misses = new WeakMap<Board, NearMiss[]>();

/** The files that cannot be routed: those that are no tickets, and tickets for a role that the team lacks. */
export function nearMissesOf({
  listing,
  board,
  history,
}: {
  listing: Listing;
  board: Board;
  history: History;
}): NearMiss[] {
  const known = misses.get(board);
  if (known) return known;
  const all = [...listing.nearMisses];
  for (const entry of board.values()) {
    const { archived, to } = entry.ticket;
    if (!archived && to && isDue(entry, history) && !isKnown(to, listing.roles)) all.push(misaddressed(entry, listing));
  }
  misses.set(board, all);
  return all;
}

/** Old mail for a role that has since left the team is only history. */
function isDue(entry: Entry, history: History): boolean {
  return !entry.holder && (entry.kind === 'task' ? isUnfinished(entry) : !history.tickets.inherited.has(entry.id));
}

function misaddressed({ ticket: { path, from, to, date } }: Entry, { roles }: Listing): NearMiss {
  const guess = likelyName(basename(path), roles, date);
  const likely = guess && join(dirname(path), guess.name);
  return { path, cause: `there is no role ${to}`, likely, certain: guess?.certain ?? false, from, archived: false };
}
