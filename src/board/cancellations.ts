import { isPerson } from '../tickets/address.ts';
import { type Board, type Entry, isUnfinished } from './entry.ts';
import type { History } from './history.ts';

/** Marks the tasks that were called off, and any that a role sent below one before it heard of that. */
export function applyCancellations(board: Board, history: History): void {
  const cancel = (task: Entry): void => {
    task.state = 'cancelled';
    task.verdict = null;
    task.pending = null;
    for (const child of task.children) if (isUnfinished(child) && !isPerson(child.ticket.from)) cancel(child);
  };
  for (const task of board.values())
    if (task.kind === 'task' && !task.successor && history.deliveries.cancelled.has(task.id)) cancel(task);
}
