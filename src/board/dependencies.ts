import type { Catalogue } from './catalogue.ts';
import { type Board, current, type Entry, isUnfinished } from './entry.ts';

/** Links each task to those that it waits for. One that cannot be found is a warning, and holds nothing. */
export function linkDependencies(board: Board, catalogue: Catalogue): void {
  for (const task of board.values()) {
    if (task.kind !== 'task') continue;
    for (const text of task.ticket.dependsOn) {
      const named = catalogue.meantBy(task, text, ({ kind }) => kind !== 'note');
      const tasks = named.filter(({ kind }) => kind === 'task');
      const found = new Set((tasks.length > 0 ? tasks : named).map((entry) => current(entry.replyTo ?? entry)));
      found.delete(task);
      // A task may share its parent's number, and a dependency on that number cannot mean the parent.
      if (found.size > 1 && task.parent) found.delete(task.parent);
      if (found.size === 0)
        task.warnings.push(`it depends on "${text}", which names no other task here, so it does not wait`);
      task.dependencies.push(...found);
    }
  }
}

/** The tasks that one still waits for. */
export function unmetBy({ dependencies }: Entry): Entry[] {
  return dependencies.filter(({ state, verdict, pending }) => state !== 'done' || verdict === 'blocked' || pending);
}

/** A task that ended in such a way that it will never be done. */
export function isDeadEnd({ state, verdict }: Entry): boolean {
  return state === 'failed' || state === 'cancelled' || (state === 'done' && verdict === 'blocked');
}

const circles = new WeakMap<Board, Set<Entry>>();

/** The tasks that wait for each other. A task also waits for the ones that it handed out. */
export function circlesIn(board: Board): ReadonlySet<Entry> {
  const known = circles.get(board);
  if (known) return known;
  const forward = new Map<Entry, Entry[]>();
  const backward = new Map<Entry, Entry[]>();
  const open = [...board.values()].filter(isUnfinished);
  for (const task of open) backward.set(task, []);
  for (const task of open) {
    const awaited = (task.holder ? task.children : unmetBy(task)).filter(isUnfinished);
    forward.set(task, awaited);
    for (const other of awaited) backward.get(other)?.push(task);
  }
  const stuck = new Set(open);
  peel(stuck, forward, backward);
  peel(stuck, backward, forward);
  circles.set(board, stuck);
  return stuck;
}

/** Removes, again and again, the tasks that have no link left in one direction. */
function peel(tasks: Set<Entry>, links: Map<Entry, Entry[]>, reverse: Map<Entry, Entry[]>): void {
  const left = new Map([...tasks].map((task) => [task, links.get(task)?.filter((it) => tasks.has(it)).length ?? 0]));
  const loose = [...tasks].filter((task) => left.get(task) === 0);
  for (const task of loose) {
    tasks.delete(task);
    for (const other of reverse.get(task) ?? []) {
      left.set(other, (left.get(other) ?? 0) - 1);
      if (left.get(other) === 0) loose.push(other);
    }
  }
}
