import type { Entry } from '../../../board/entry.ts';
import type { ProjectState } from '../../../routing/plan-input.ts';
import { UserError } from '../../../support/errors.ts';
import { inert } from '../../../support/text.ts';
import type { FilesCall, ServerCall } from '../../../team/command.ts';
import { runOf, unreadRevision, WorkflowHistory } from '../../workflows/index.ts';
import { describeChange } from '../change.ts';
import { type Handoff, saying, takeFailedWork } from '../hand-off.ts';
import { withShell } from './with-shell.ts';

interface Wish {
  command: 'merge' | 'pr';
  accept: boolean;
  /** Unless it is accepted, its steps must have passed. */
  mustBeBuilt: boolean;
}

/** Gives a command what it needs to merge or push a change, in the server or outside it. */
export async function withHandoff<Result>(
  call: FilesCall | ServerCall,
  change: Pick<Handoff, 'state' | 'request' | 'record'>,
  { command, accept, mustBeBuilt }: Wish,
  work: (handoff: Handoff) => Promise<Result>,
): Promise<Result> {
  const { state, request, record } = change;
  const { seq } = request.ticket;
  const refusal = command === 'merge' ? 'Nothing was merged.' : 'Nothing was pushed.';
  const unbuilt = mustBeBuilt && !accept && whyUnbuilt(request, state);
  if (unbuilt)
    throw new UserError(`${refusal} ${seq} ${unbuilt}. \`agentteam ${command} ${seq} --accept\` takes it as it is.`);
  if (accept && request.state === 'failed') await saying(refusal, takeFailedWork(state, request, record));

  const revisionsIn = ({ history }: Pick<ProjectState, 'history'>): number =>
    history.of(WorkflowHistory).revisions.get(request.id)?.length ?? 0;
  const [revisions, wasCancelled] = [revisionsIn(state), request.state === 'cancelled'];
  const unlessWithdrawn: Handoff['unlessWithdrawn'] = (moveRefs) => {
    const now = call.records();
    const latest = now.board.get(request.id) ?? request;
    const isRevised = revisionsIn(now) !== revisions || unreadRevision(latest, now.history);
    if (isRevised || (latest.state === 'cancelled' && !wasCancelled))
      throw new UserError(`${seq} has been ${isRevised ? 'revised' : 'cancelled'}, and stays where it is.`);
    return 'team' in call ? call.team.withGitLock(moveRefs) : moveRefs();
  };
  const say = (text: string): void => void ('team' in call || process.stderr.write(`${inert(text)}\n`));
  return withShell(call, (run) => work({ ...change, run, accept, say, unlessWithdrawn }));
}

/** A check that is still to run on its head is no obstacle, as it is made anyway. Nor is a merge or push that failed. */
function whyUnbuilt(request: Entry, state: ProjectState): string | null {
  const run = runOf(request, state);
  const isHandoff = (id: string): boolean =>
    run?.workflow.steps.some((step) => step.id === id && (step.merge || step.pr)) ?? false;
  const failures = run?.progress.failures ?? [];
  const onlyHandoffFailed =
    request.state === 'failed' &&
    failures.length > 0 &&
    failures.every(({ step, outcome }) => outcome === 'fail' && isHandoff(step));
  if (!unreadRevision(request, state.history) && (request.state === 'done' || onlyHandoffFailed)) return null;
  const { state: standing, waitsFor } = describeChange(request, { ...state, roles: [] });
  if (waitsFor === 'approval') return 'waits for your approval';
  if (standing === 'failed') return 'has failed';
  return standing === 'cancelled' ? 'is cancelled' : 'is not ready yet';
}
