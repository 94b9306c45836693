import type { Board, Entry } from '../../board/entry.ts';
import type { History } from '../../board/history.ts';
import { claimOf, claimsSuccess, keepUnfinished, ruledTasks, setState } from '../../board/rulings.ts';
import { repairsOf } from '../../board/system.ts';
import { isSystem } from '../../tickets/address.ts';
import type { Check } from './events.ts';
import { CheckHistory } from './history.ts';

/** Lets the journal overrule the files, so that no file can stand in for a check. */
export function applyChecks(board: Board, history: History): void {
  const { checks } = history.of(CheckHistory);
  for (const { task, verify } of ruledTasks(board, history)) {
    if (task.successor) for (const repair of repairsOf(task)) setState(repair, 'superseded');
    else if (verify && !isSystem(task.ticket.to)) ruleChecks(task, checks.get(task.id) ?? []);
  }
}

export function checkOf(claim: Entry, checks: Check[]): Check | undefined {
  return checks.findLast((check) => check.claim === claim.id && check.digest === claim.ticket.digest);
}

function ruleChecks(task: Entry, checks: Check[]): void {
  const last = checks.at(-1);
  const claim = claimOf(task);
  const unchecked = task.state === 'done' && !checkOf(claim, checks);
  const repairing = last !== undefined && !last.passed && !last.final && claim.id === last.claim && !unchecked;
  for (const reply of task.replies.filter(claimsSuccess)) {
    reply.withheld = !last?.passed || (reply.id !== last.claim && reply !== claim);
  }
  // A repair shares its task's approval, so only a failure in the journal can make one.
  const failures = checks.filter(({ passed, final }) => !passed && !final).length;
  repairsOf(task)
    .slice(0, failures)
    .forEach((repair, index) => {
      repair.continues = task.id;
      const next = checks[index + 1];
      if (next) setState(repair, next.passed ? 'done' : 'failed', next.passed ? 'pass' : 'fail');
      else if (!repairing) setState(repair, 'done');
      // Only its answer, once passed on to the task, ends a repair. Marking it done does not.
      else if (claimOf(repair) === repair) setState(repair, repair.holder ? 'active' : 'open');
    });

  if (last?.passed) return;
  if (last?.final) setState(task, 'failed', 'fail');
  else if (task.state === 'done') {
    keepUnfinished(task, 'active');
    const detail = unchecked ? 'its result is being checked' : 'it failed its check, and is being repaired';
    if (!task.ticket.archived) task.pending = { reason: 'check', detail };
  }
}
