import { readJournalFrom } from '../journal/position.ts';
import { type Listing, TicketFolder } from '../tickets/folder.ts';
import type { Workspace } from '../tickets/workspace.ts';
import { buildBoard } from './board.ts';
import type { Board, Entry } from './entry.ts';
import { type BoardPart, History } from './history.ts';

/** What is on disk, read and linked. */
export interface Records {
  listing: Listing;
  history: History;
  board: Board;
}

/** Reads all of a workspace, with no use of the index. With no `roles`, its tickets say who is in the team. */
export function allRecordsIn(workspace: Workspace, roles: readonly string[], features: readonly BoardPart[]): Records {
  const listing = new TicketFolder(workspace).scan(roles);
  const history = new History([], features);
  readJournalFrom(workspace.journal, undefined, (line) => history.apply(line));
  return { listing, history, board: buildBoard({ tickets: listing.tickets, history, features, roles: listing.roles }) };
}

/** The files that a new ticket's name could clash with, which saves listing the folders. Unknown in an old thread. */
export function knownFiles({ board, listing }: Omit<Records, 'history'>, answered?: Entry): string[] | undefined {
  if (answered && board.older?.boardWith(answered.id)) return undefined;
  return [...listing.tickets, ...listing.nearMisses].map(({ path }) => path);
}
