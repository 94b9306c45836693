import { readJournal } from '../journal/journal.ts';
import { type Listing, TicketFolder } from '../tickets/folder.ts';
import type { Workspace } from '../tickets/workspace.ts';
import { buildBoard } from './board.ts';
import type { Board } from './entry.ts';
import { type BoardPart, History } from './history.ts';

/** All that is on disk, read and linked. */
export interface Records {
  listing: Listing;
  history: History;
  board: Board;
}

/** Reads a workspace without the server. With no `roles`, its tickets say who is in the team. */
export function recordsIn(workspace: Workspace, roles: readonly string[], features: readonly BoardPart[]): Records {
  const listing = new TicketFolder(workspace).scan(roles);
  const history = new History(readJournal(workspace.journal).lines, features);
  return { listing, history, board: buildBoard({ tickets: listing.tickets, history, features, roles: listing.roles }) };
}
