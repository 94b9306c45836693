// A batch is the tickets that reach a role in one prompt.
import { hash } from 'node:crypto';
import type { Entry } from '../board/entry.ts';
import type { History } from '../board/history.ts';
import type { Pending } from './queue.ts';
import { ownTaskOf, startsTurn } from './wants.ts';

/** More than this go in the next prompt, so that a role is not handed more than it can attend to. */
const MAX_BATCH = 12;

/** Of the replies and notes that wait, those that go to a role in the same prompt as `first`. */
export function companionsOf(first: Entry, role: string, waiting: Pending[], history: History): Pending[] {
  const mine = waiting.filter(({ candidates }) => candidates.includes(role));
  // A turn is about one of the role's tasks at most, since each has its own branch, thread and account.
  const fits = ({ entry, candidates }: Pending): boolean =>
    first.kind !== 'task' &&
    candidates.length === 1 &&
    [undefined, ownTaskOf(first, role)].includes(ownTaskOf(entry, role));
  const active = mine.filter((it) => startsTurn(it.entry, role, history) && fits(it));
  const passive = mine.filter(({ entry }) => !startsTurn(entry, role, history));
  return [...active, ...passive].slice(0, MAX_BATCH - 1);
}

/** As they were written, but with a task last, so that the role knows the rest before it begins. */
export function inReadingOrder(entries: Entry[], { tickets }: History): Entry[] {
  const place = ({ id, kind }: Entry): number =>
    kind === 'task' ? Number.MAX_SAFE_INTEGER : (tickets.seen.get(id)?.order ?? 0);
  return entries.toSorted((a, b) => place(a) - place(b));
}

/** The name by which `agentteam batch` finds these tickets. */
export function batchId(entries: Entry[]): string {
  return hash('sha256', entries.map(({ id }) => id).join(' ')).slice(0, 6);
}
