import { type Entry, isUnfinished } from '../../board/entry.ts';
import { claimOf } from '../../board/rulings.ts';
import { wordsOf } from '../../board/system.ts';
import type { Step } from '../../config/schema/workflows.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';
import { isSystem } from '../../tickets/address.ts';
import { ApprovalHistory, isApproved } from '../approvals/index.ts';
import { CheckHistory, findings } from '../checks/index.ts';
import type { Conclusion } from './events.ts';
import { WorkflowHistory } from './history.ts';
import { summaryRouteOf } from './outcomes.ts';
import { relayQuestion } from './questions.ts';
import { noSuchWorkflow } from './request.ts';
import { acceptRevision, unreadRevision } from './revisions.ts';
import { type Run, requestsOf, runOf } from './run.ts';
import { stepTicket } from './step-tickets.ts';

type StepEnding = Pick<Conclusion, 'outcome' | 'reply' | 'steps' | 'text' | 'check'>;

/** Moves each run on by whatever its progress calls for. Each move is either journaled or a ticket, and is made once. */
export const driveRuns: Duty = (team, state) => {
  for (const request of requestsOf(state)) {
    if (acceptRevision(team, state, request)) continue;
    const finish = state.history.of(WorkflowHistory).finished.get(request.id);
    if (finish || !isUnfinished(request) || request.pending || state.now < request.ticket.completeAt) continue;

    const run = runOf(request, state);
    const [name = '(none is named)'] = wordsOf(request.ticket.fields.workflow);
    const ending = run ? run.progress.ending : { passed: false, text: noSuchWorkflow(name, state.project) };
    if (ending) team.record({ type: 'finished', run: request.id, ...ending, ...summaryRouteOf(request, run) });
    else if (run) advance(team, state, run);
  }
};

function advance(team: LiveTeam, state: TeamState, run: Run): void {
  const { request, progress } = run;
  for (const step of progress.due) {
    team.postOnce(`step ${request.id} ${step.id} ${progress.round}`, () => stepTicket(run, step, state));
  }
  for (const step of progress.running) {
    const task = run.taskOf(step.id);
    if (!task) continue;
    const ending = endingOf(task, state);
    if (ending) conclude(team, { run, step, task }, ending);
    else if (!step.merge && !step.pr && isOursToDo(step, task, state))
      conclude(team, { run, step, task }, { outcome: 'pass' });
    else if (task.state === 'blocked') relayQuestion(team, state, request, task);
  }
}

/** A step whose ticket is out. */
export interface RunningStep {
  run: Run;
  step: Step;
  task: Entry;
}

/** The `merge` and `pr` steps that may be carried out now. */
export function dueHandoffs(state: TeamState): RunningStep[] {
  return requestsOf(state)
    .filter((request) => isUnfinished(request) && !request.pending && !unreadRevision(request, state.history))
    .flatMap((request) => runOf(request, state) ?? [])
    .flatMap((run) =>
      run.progress.running.flatMap((step) => {
        const task = run.taskOf(step.id);
        return (step.merge || step.pr) && task && !endingOf(task, state) && isOursToDo(step, task, state)
          ? { run, step, task }
          : [];
      }),
    );
}

export function conclude(team: LiveTeam, { run, step, task }: RunningStep, ending: StepEnding): void {
  const { request, progress } = run;
  team.record({ type: 'concluded', run: request.id, step: step.id, round: progress.round, ticket: task.id, ...ending });
}

/** A step with no role is the server's to carry out, once any approval is given. */
function isOursToDo(step: Step, task: Entry, { board, history }: TeamState): boolean {
  return isSystem(task.ticket.to) && (!step.approve || isApproved(task, board, history));
}

function endingOf(task: Entry, { history }: TeamState): StepEnding | null {
  const rejection = history.of(ApprovalHistory).rejected.get(task.id);
  if (rejection) return { outcome: 'rejected', text: rejection.reason, steps: wordsOf(rejection.to) };
  if (task.state === 'cancelled') return { outcome: 'cancelled' };
  // Until the task is journaled as ruled, its state is only what the files say.
  if (isSystem(task.ticket.to) || !history.tickets.rulings.has(task.id)) return null;
  const check = history.of(CheckHistory).checks.get(task.id)?.at(-1);
  if (check?.final)
    return { outcome: 'fail', text: findings(check), check: check.results.find(({ passed }) => !passed)?.name };
  if (task.state !== 'done' && task.state !== 'failed') return null;
  const reply = claimOf(task);
  return {
    outcome: task.state === 'done' ? 'pass' : 'fail',
    reply: reply.id,
    steps: wordsOf(reply.ticket.fields.steps),
  };
}
