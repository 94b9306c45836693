import type { Ruling } from '../journal/events/tickets.ts';
import type { TaskState, Verdict } from '../tickets/ticket.ts';
import type { Board, Entry } from './entry.ts';
import type { History } from './history.ts';

// What features share when they let the journal overrule a ticket's own state.

/** The tasks that fall under a rule, such as a check or an approval. */
export function ruledTasks(board: Board, history: History): (Ruling & { task: Entry })[] {
  return [...board.values()].flatMap((task) => {
    const ruling = task.kind === 'task' && history.tickets.rulings.get(task.id);
    return ruling ? { ...ruling, task } : [];
  });
}

/** What says that a task is done: its latest reply, or else the task's own status. */
export function claimOf(task: Entry): Entry {
  return task.replies.findLast(({ kind, settled }) => kind === 'reply' && settled) ?? task;
}

export function claimsSuccess({ kind, verdict, ticket }: Entry): boolean {
  return kind === 'reply' && (verdict === 'pass' || (verdict === null && (ticket.status?.state ?? 'done') === 'done'));
}

/** Keeps a task from counting as done. One that was filed away in that state was given up. */
export function keepUnfinished(task: Entry, state: TaskState): void {
  if (task.state !== 'cancelled') overrule(task, task.ticket.archived ? 'cancelled' : state);
}

export function overrule(task: Entry, state: TaskState, verdict: Verdict | null = null): void {
  setState(task, state, verdict);
  for (const reply of task.replies.filter(claimsSuccess)) reply.withheld = true;
}

export function setState(task: Entry, state: TaskState, verdict: Verdict | null = null): void {
  task.state = state;
  task.verdict = verdict;
}
