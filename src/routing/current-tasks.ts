import { type Entry, isUnfinished } from '../board/entry.ts';
import type { History } from '../board/history.ts';
import { hasReceived } from '../board/unread.ts';
import { reaches } from '../tickets/address.ts';
import type { PlanInput } from './plan-input.ts';
import { startsTurn } from './wants.ts';

/**
 * Each role's task in hand. One that waits on its children or on a question does not count, nor one that the role was
 * reminded of in vain. A repair takes the place of the task that it continues.
 */
export function currentTasks({ board, history }: Pick<PlanInput, 'board' | 'history'>): Map<string, Entry> {
  const tasksInHand = new Map<string, Entry>();
  for (const task of board.values()) {
    const { holder } = task;
    if (!holder || task.state !== 'active' || history.deliveries.unanswered.has(task.id)) continue;
    if ((task.continues || !tasksInHand.has(holder)) && !waitsOnChildren(task, holder, history))
      tasksInHand.set(holder, task);
  }
  return tasksInHand;
}

function waitsOnChildren(task: Entry, holder: string, history: History): boolean {
  const unheard = (reply: Entry): boolean =>
    reaches(reply.ticket.to, holder) && !hasReceived(history, reply, holder) && startsTurn(reply, holder, history);
  return task.children.some((child) =>
    // While a repair waits, so does the task that it is part of.
    child.continues === task.id
      ? isUnfinished(child) && waitsOnChildren(child, holder, history)
      : reaches(child.ticket.from, holder) && (isUnfinished(child) || child.replies.some(unheard)),
  );
}
