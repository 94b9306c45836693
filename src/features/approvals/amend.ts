import type { Board, Entry } from '../../board/entry.ts';
import type { History } from '../../board/history.ts';
import { keepUnfinished, overrule, ruledTasks } from '../../board/rulings.ts';
import { outcomeOf } from '../../board/state.ts';
import { isSystem } from '../../tickets/address.ts';
import { AWAITS_APPROVAL, isApproved } from './approvals.ts';
import { ApprovalHistory } from './history.ts';

/** Lets the journal overrule the files, so that no file can stand in for an approval. */
export function applyApprovals(board: Board, history: History): void {
  const { rejected } = history.of(ApprovalHistory);
  for (const { task, approve } of ruledTasks(board, history)) {
    if (approve) voidEarlyReplies(task, history);
    if (task.successor) continue;
    if (rejected.has(task.id)) overrule(task, 'failed', 'fail');
    else if (approve && !task.holder && !isSystem(task.ticket.to)) keepUnfinished(task, 'open');
    else if (approve && needsNewApproval(task, board, history)) task.pending = AWAITS_APPROVAL;
  }
}

/** A role that has had a task is not pointed to it again, by a reminder or a delivery, once its text is another. */
function needsNewApproval(task: Entry, board: Board, history: History): boolean {
  const given = history.deliveries.get(task.id, task.holder ?? '')?.receipt?.digest;
  if (given === undefined || task.state !== 'active') return false;
  return (given !== task.ticket.digest || history.tickets.reopened.has(task.id)) && !isApproved(task, board, history);
}

/** A reply from before the approval cannot be a report of the approved work. */
function voidEarlyReplies(task: Entry, history: History): void {
  const approval = history.of(ApprovalHistory).approved.get(task.id);
  const isEarly = ({ id, ticket }: Entry): boolean => {
    if (!approval) return !task.holder;
    // Version 0.1 did not list them, so only the clock can tell.
    return approval.early?.some((it) => it.id === id && it.mtime === ticket.mtime) ?? ticket.modified < approval.at;
  };
  const early = task.replies.filter((reply) => reply.kind === 'reply' && isEarly(reply));
  if (early.length === 0) return;
  for (const reply of early) Object.assign(reply, { settled: false, withheld: true });
  Object.assign(task, outcomeOf(task));
}
