import type { Outcome } from '../journal/events/tickets.ts';
import { type Board, type Entry, isUnfinished } from './entry.ts';
import type { History } from './history.ts';
import { claimOf, overrule } from './rulings.ts';

/** Keeps a finished task finished when git has removed, or set back, the file that said so. */
export function applyOutcomes(board: Board, history: History): void {
  for (const task of board.values()) {
    const outcome = history.tickets.outcomes.get(task.id);
    if (!outcome || task.kind !== 'task' || !outranksFiles(outcome, task, board, history)) continue;
    overrule(task, outcome.state, outcome.verdict);
    task.pending = null;
  }
}

/** Whether a task has been answered or reassigned since it ended. */
export function hasMovedOn(task: Entry, { by }: Outcome, history: History): boolean {
  const latest = task.successor ?? claimOf(task);
  const orderOf = (id: string): number => history.tickets.seen.get(id)?.order ?? Number.POSITIVE_INFINITY;
  return latest !== task && (by === task.id || orderOf(latest.id) > orderOf(by));
}

function outranksFiles(outcome: Outcome, task: Entry, board: Board, history: History): boolean {
  if (hasMovedOn(task, outcome, history)) return false;
  const { digest } = task.ticket;
  const evidence = board.get(outcome.by);
  if (!evidence) return digest === outcome.digest;
  // A reply that is being edited says nothing new until it has settled.
  if (!evidence.settled && !evidence.withheld) return true;
  if (outcome.reverted && evidence.ticket.digest === outcome.proof) return true;
  if (evidence !== task || !isUnfinished(task)) return false;
  // This may be a person's edit too. The server finds out, and reopens the task if so.
  return digest === outcome.digest || digest === history.deliveries.get(task.id, task.holder ?? '')?.receipt?.digest;
}
