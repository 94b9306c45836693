import { type Entry, isUnfinished } from '../../board/entry.ts';
import type { Hold } from '../../routing/holds.ts';
import { mayOverlap } from '../../support/globs.ts';

/** The start of the key of a notice that a ticket's worktree could not be made ready. */
export function stuckKey({ id }: Entry): string {
  return `worktree:${id}:`;
}

/** The glob by which one task keeps another waiting. A task lends its locks to those below it. */
export function lockBetween(owner: Entry, task: Entry): string | undefined {
  for (let above: Entry | null = task; above; above = above.parent) if (above.id === owner.id) return undefined;
  return owner.ticket.files.find((glob) => task.ticket.files.some((other) => mayOverlap(glob, other)));
}

export function needsLock(task: Entry, released: Pick<Set<string>, 'has'>): boolean {
  return task.kind === 'task' && !task.holder && task.ticket.files.length > 0 && !released.has(task.id);
}

const lockedFiles: Hold = (task, { board, history }) => {
  if (!needsLock(task, history.tickets.released)) return null;
  for (const owner of board.values()) {
    const glob = owner.holder && isUnfinished(owner) && lockBetween(owner, task);
    if (glob) return { reason: 'lock', detail: `${owner.holder} has ${glob} for ${owner.ticket.seq}` };
  }
  return null;
};

const stuckWorktree: Hold = (entry, { history }) => {
  const notice = [...history.notices.open.values()].find(({ key }) => key.startsWith(stuckKey(entry)));
  return notice ? { reason: 'held', detail: notice.text } : null;
};

export const GIT_HOLDS: Hold[] = [lockedFiles, stuckWorktree];
