import type { Board, Entry } from '../../board/entry.ts';
import type { History } from '../../board/history.ts';
import { claimOf, claimsSuccess, keepUnfinished, ruledTasks, setState } from '../../board/rulings.ts';
import { repairsOf } from '../../board/system.ts';
import { hasReceived } from '../../board/unread.ts';
import { isSystem } from '../../tickets/address.ts';
import type { Check } from './events.ts';
import { CheckHistory } from './history.ts';

/** Lets the journal overrule the files, so that no file can stand in for a check. */
export function applyChecks(board: Board, history: History): void {
  for (const entry of board.values()) keepLoneRepairEnded(entry, board, history);
  for (const { task, verify } of ruledTasks(board, history)) {
    // A repair is checked as its task, even if it was given a check of its own while that task was missing.
    if (task.continues) continue;
    if (task.successor) for (const repair of repairsOf(task)) setState(repair, 'superseded');
    else if (verify && !isSystem(task.ticket.to)) ruleChecks(task, history);
  }
}

export function checkOf(claim: Entry, checks: Check[]): Check | undefined {
  return checks.findLast((check) => check.claim === claim.id && check.digest === claim.ticket.digest);
}

/** The checks that sent the work back, each of which has one repair. */
export function repairedChecks(checks: Check[]): Check[] {
  return checks.filter(({ passed, final }) => !passed && !final);
}

/** Its check has sent it back, so it waits for a role and not for the server. */
export function awaitsRepair(task: Entry, history: History): boolean {
  const check = checkOf(claimOf(task), history.of(CheckHistory).checks.get(task.id) ?? []);
  return task.pending?.reason === 'check' && check?.passed === false;
}

/** The checks since the last pass. A new claim after a pass has all of its tries. */
export function failuresInARow(checks: Check[]): number {
  return checks.length - 1 - checks.findLastIndex(({ passed }) => passed);
}

/** Git may take away the task that a repair is for. The repair would then pass for a new task that nobody has checked. */
function keepLoneRepairEnded(repair: Entry, board: Board, history: History): void {
  const { from, fields, digest } = repair.ticket;
  if (typeof fields.repairs !== 'string' || !isSystem(from) || board.has(fields.repairs)) return;
  const outcome = history.tickets.outcomes.get(repair.id);
  if (outcome?.digest !== digest) return;
  repair.continues = fields.repairs;
  setState(repair, outcome.state, outcome.verdict);
}

function ruleChecks(task: Entry, history: History): void {
  const checks = history.of(CheckHistory).checks.get(task.id) ?? [];
  const last = checks.at(-1);
  const claim = claimOf(task);
  const unchecked = task.state === 'done' && !checkOf(claim, checks);
  // What its recipient already has, or what has been filed away, is too late to keep back.
  const isHeard = claim !== task && hasReceived(history, claim, claim.holder ?? claim.ticket.to);
  const passed = last?.passed && (!unchecked || isHeard || task.ticket.archived);
  const repairing = last !== undefined && !last.passed && !last.final && claim.id === last.claim && !unchecked;
  for (const reply of task.replies.filter(claimsSuccess)) {
    reply.withheld = !passed || (reply.id !== last?.claim && reply !== claim);
  }
  // A repair shares its task's approval, so only a failure in the journal can make one.
  const repairs = repairsOf(task);
  for (const [index, failure] of repairedChecks(checks).entries()) {
    const repair = repairs[index];
    if (!repair) break;
    repair.continues = task.id;
    const next = checks[checks.indexOf(failure) + 1];
    if (next) setState(repair, next.passed ? 'done' : 'failed', next.passed ? 'pass' : 'fail');
    else if (!repairing) setState(repair, 'done');
    // Only its answer, once passed on to the task, ends a repair. Marking it done does not.
    else if (claimOf(repair) === repair) setState(repair, repair.holder ? 'active' : 'open');
  }

  if (passed) return;
  if (last?.final) setState(task, 'failed', 'fail');
  else if (task.state === 'done') {
    keepUnfinished(task, 'active');
    const cause = history.of(CheckHistory).rechecks.get(task.id)?.cause;
    const checking = `its result is being checked${cause ? ` again, as ${cause}` : ''}`;
    const hasRepair = !repairing || repairs.length >= repairedChecks(checks).length;
    const detail = unchecked
      ? checking
      : `it failed its check, and ${hasRepair ? 'is being repaired' : 'its repair is missing'}`;
    if (!task.ticket.archived) task.pending = { reason: 'check', detail };
  }
}
