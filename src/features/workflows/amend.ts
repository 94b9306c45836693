import type { Board, Entry } from '../../board/entry.ts';
import type { History } from '../../board/history.ts';
import { keepUnfinished, ruledTasks, setState } from '../../board/rulings.ts';
import { isRun, stepMarkOf } from '../../board/system.ts';
import { isSystem } from '../../tickets/address.ts';
import { ApprovalHistory } from '../approvals/index.ts';
import { WorkflowHistory } from './history.ts';

/** The state of a run, or of a step with no role, comes from the journal and never from a reply. */
export function applyRuns(board: Board, history: History): void {
  for (const { task, approve } of ruledTasks(board, history)) {
    if (task.successor || history.of(ApprovalHistory).rejected.has(task.id)) continue;
    if (isRun(task)) ruleRun(task, board, history);
    else if (isSystem(task.ticket.to)) ruleOwnStep(task, approve, history);
  }
}

/** A step with no role, such as the person's approval or a merge. */
function ruleOwnStep(task: Entry, approve: boolean, history: History): void {
  const conclusion = history
    .of(WorkflowHistory)
    .conclusions.get(stepMarkOf(task)?.run ?? '')
    ?.find(({ ticket }) => ticket === task.id);
  if (conclusion?.outcome === 'pass') setState(task, 'done', 'pass');
  else if (conclusion) setState(task, 'failed', 'fail');
  else {
    keepUnfinished(task, 'open');
    if (approve && !task.ticket.archived) task.pending = { reason: 'approval', detail: 'waits for your approval' };
  }
}

function ruleRun(run: Entry, board: Board, history: History): void {
  const finish = history.of(WorkflowHistory).finished.get(run.id);
  const questions = run.replies.filter(({ ticket }) => typeof ticket.fields.relays === 'string');
  const isOpen = ({ ticket }: Entry): boolean => {
    const asked = board.get(String(ticket.fields.relays));
    return !finish && asked?.replies.length === 0 && asked.replyTo?.state === 'blocked';
  };
  for (const question of questions) question.withheld = !isOpen(question);
  if (finish) {
    setState(run, finish.passed ? 'done' : 'failed', finish.passed ? 'pass' : 'fail');
  } else if (questions.some(isOpen)) {
    setState(run, 'blocked', 'question');
  } else if (history.tickets.held.has(run.id) && !history.tickets.released.has(run.id)) {
    keepUnfinished(run, 'open');
    run.pending = { reason: 'held', detail: 'from before the first start; release it to run it' };
  } else {
    keepUnfinished(run, run.children.length > 0 ? 'active' : 'open');
  }
}
