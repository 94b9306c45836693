import type { Board, Entry } from '../../board/entry.ts';
import type { Hold } from '../../routing/holds.ts';
import { groupBy } from '../../support/collections.ts';

const tasksByThread = new WeakMap<Board, Map<string, Entry[]>>();

/** The loop breaker. Releasing a task gives its thread the same allowance again. */
export const overlongThread: Hold = (task, { project, board, history }) => {
  const limit = project.config.limits.thread_tasks;
  if (task.kind !== 'task' || task.holder || limit === null) return null;
  const tasks = tasksOf(board).get(task.thread) ?? [];
  if (tasks.length <= limit) return null;
  const released = tasks.findLastIndex(({ id }) => history.tickets.released.has(id));
  if (tasks.indexOf(task) < Math.max(0, released) + limit) return null;
  return {
    reason: 'loop',
    detail: `its thread has passed ${limit} tasks, and may be going round; release it to go on`,
  };
};

function tasksOf(board: Board): Map<string, Entry[]> {
  const tasks =
    tasksByThread.get(board) ??
    groupBy(
      [...board.values()].filter(({ kind }) => kind === 'task'),
      ({ thread }) => thread,
    );
  tasksByThread.set(board, tasks);
  return tasks;
}
