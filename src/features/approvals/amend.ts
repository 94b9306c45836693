import type { Board, Entry } from '../../board/entry.ts';
import type { History } from '../../board/history.ts';
import { keepUnfinished, overrule, ruledTasks } from '../../board/rulings.ts';
import { outcomeOf } from '../../board/state.ts';
import { isSystem } from '../../tickets/address.ts';
import { ApprovalHistory } from './history.ts';

/** Lets the journal overrule the files, so that no file can stand in for an approval. */
export function applyApprovals(board: Board, history: History): void {
  const { approved, rejected } = history.of(ApprovalHistory);
  for (const { task, approve } of ruledTasks(board, history)) {
    if (approve) voidEarlyReplies(task, approved.get(task.id)?.at ?? Number.POSITIVE_INFINITY);
    if (task.successor) continue;
    if (rejected.has(task.id)) overrule(task, 'failed', 'fail');
    else if (approve && !task.holder && !isSystem(task.ticket.to)) keepUnfinished(task, 'open');
  }
}

/** A reply from before the approval cannot be a report of the approved work. */
function voidEarlyReplies(task: Entry, approvedAt: number): void {
  const early = task.replies.filter(({ kind, ticket }) => kind === 'reply' && ticket.modified < approvedAt);
  if (early.length === 0 || (task.holder && approvedAt === Number.POSITIVE_INFINITY)) return;
  for (const reply of early) Object.assign(reply, { settled: false, withheld: true });
  Object.assign(task, outcomeOf(task));
}
