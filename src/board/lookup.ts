import { UserError } from '../support/errors.ts';
import { reaches } from '../tickets/address.ts';
import { parseReference } from '../tickets/reference.ts';
import { Catalogue } from './catalogue.ts';
import { type Board, type Entry, isUnfinished } from './entry.ts';

const catalogues = new WeakMap<Board, Catalogue>();

function catalogueOf(board: Board): Catalogue {
  const catalogue = catalogues.get(board) ?? new Catalogue(board.older ? new Map(board) : board);
  catalogues.set(board, catalogue);
  return catalogue;
}

/**
 * Finds a ticket by id, file name, path or short form. `002` is the newest task of that number, and `20260105-002`
 * that day's. A task addressed to `role` comes first, so that yesterday's work is not answered with today's number.
 */
export function findTicket(board: Board, reference: string, role?: string): Entry | undefined {
  const found = matching(board, reference, role);
  const tasks = found.filter(({ kind }) => kind === 'task');
  const own = tasks.filter(({ ticket }) => role && reaches(ticket.to, role));
  const newest = own.at(-1);
  // Of tasks that were given one number by hand, a role means the one that it is working on.
  const inHand = own.find((task) => task.ticket.date === newest?.ticket.date && task.holder && isUnfinished(task));
  return inHand ?? newest ?? tasks.at(-1) ?? found.at(-1);
}

/** By date. For a number with no date, older days are read only until one has a task that would be chosen. */
function matching(board: Board, reference: string, role: string | undefined): Entry[] {
  const exact = board.get(reference) ?? board.get(parseReference(reference).stem);
  if (exact) return [exact];
  const found = new Set(catalogueOf(board).matching(reference));
  const isChosen = ({ kind, ticket }: Entry): boolean => kind === 'task' && (!role || reaches(ticket.to, role));
  for (const { board: older, date } of board.older?.boardsMatching(reference) ?? []) {
    if (date && [...found].some((entry) => entry.ticket.date > date && isChosen(entry))) break;
    for (const entry of catalogueOf(older).matching(reference)) found.add(entry);
  }
  return [...found].sort((a, b) => Number(a.ticket.date) - Number(b.ticket.date));
}

export function requireTicket(board: Board, reference: string, role?: string): Entry {
  const entry = findTicket(board, reference, role);
  if (!entry) throw new UserError(`There is no ticket ${reference}. \`agentteam tickets --all\` lists them.`);
  return entry;
}

/** A short way to name a ticket to its recipient, in characters that are safe to type. */
export function shortForm({ id, kind, ticket: { date, seq, from, to } }: Entry): string {
  const forms = kind === 'task' ? [] : [id, `${date}-${seq}-${from}-to-${to}`];
  return forms.find((form) => /^[\w.-]{1,64}$/.test(form)) ?? `${date}-${seq}`;
}
