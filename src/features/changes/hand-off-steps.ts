import { isUnfinished } from '../../board/entry.ts';
import { fileCount } from '../../git/file-lines.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';
import { isApproved } from '../approvals/index.ts';
import { conclude, dueHandoffs, type RunningStep, unreadRevision, WorkflowHistory } from '../workflows/index.ts';
import { changeBelow } from './change.ts';
import { isFromDo, isIsolated, recordOf } from './change-branch.ts';
import { BaseMismatch, type Handoff, oneAtATime } from './hand-off.ts';
import { mergeBranchOf } from './merge.ts';
import { mergeChange } from './merge-change.ts';
import { observeLive } from './observe.ts';
import { repositoryOf } from './project.ts';
import { describePublishing, publishChange, unpublishedBelow } from './pull-requests/publish.ts';
import { updateNote } from './update.ts';

/** Carries out the workflows' `merge` and `pr` steps. A stacked change waits for the one below it. */
export const runHandoffSteps: Duty = (team, state) => {
  for (const due of dueHandoffs(state)) {
    const record = recordOf(state.history, due.run.request);
    if (record && (due.step.pr ? unpublishedBelow : changeBelow)(record, state)) continue;
    team.inBackground(`hand off ${due.task.id}`, async () => {
      try {
        conclude(team, due, { outcome: 'pass', text: await (due.step.pr ? publishRun : mergeRun)(team, due) });
      } catch (error) {
        if (!isWanted(team, due)) return;
        if (error instanceof BaseMismatch && due.step.merge && goesBack(team, due)) return sendBack(team, due, error);
        conclude(team, due, { outcome: 'fail', text: messageOf(error) });
      }
    });
  }
};

/** Lands a run's branch, and says what it did. It is safe to repeat. */
async function mergeRun(team: LiveTeam, due: RunningStep): Promise<string> {
  const { request } = due.run;
  if (!isIsolated(request, team.store.getState()))
    return 'The changes are in the checkout already, for the person to commit.';
  await observeLive(team);
  const state = team.refresh();
  const record = recordOf(state.history, request);
  const unlessWithdrawn = guardOf(team, due);
  const merged =
    record && !record.adopted
      ? await mergeChange({
          state,
          request,
          record,
          run: (it) => team.runShell(it),
          squash: due.step.squash,
          unlessWithdrawn,
        })
      : await oneAtATime(await repositoryOf(state.project), {}, () =>
          unlessWithdrawn(() =>
            mergeBranchOf({
              state,
              first: state.board.get(request.thread) ?? request,
              named: record?.branch,
              run: (it) => team.runShell(it),
            }),
          ),
        );
  await observeLive(team);
  if (!merged?.files.length) return 'There was nothing left to merge.';
  return `Merged ${fileCount(merged.files)} into ${merged.into}, as ${merged.commit.slice(0, 12)}.`;
}

/** Opens or updates a run's pull request, and says what it did. It is safe to repeat. */
async function publishRun(team: LiveTeam, due: RunningStep): Promise<string> {
  const { request } = due.run;
  await observeLive(team);
  const state = team.refresh();
  const record = recordOf(state.history, request);
  if (!record)
    throw new UserError('It was built in the checkout, and has no branch to push. Set `isolation: worktree`.');
  if (record.head === record.start) return 'It changed nothing, so nothing was pushed.';
  const handoff: Handoff = {
    state,
    request,
    record,
    run: (it) => team.runShell(it),
    unlessWithdrawn: guardOf(team, due),
  };
  const report = await publishChange(handoff, { draft: due.step.draft }).finally(() => observeLive(team));
  return describePublishing(report);
}

function guardOf(team: LiveTeam, due: RunningStep): Handoff['unlessWithdrawn'] {
  return (work) =>
    team.withGitLock(() => (isWanted(team, due) ? work() : Promise.reject(new UserError('It was called off.'))));
}

function isWanted(team: LiveTeam, { task, run, step: { approve } }: RunningStep): boolean {
  const { board, history } = team.refresh();
  const [step, request] = [board.get(task.id), board.get(run.request.id)];
  if (!step || !request || !isUnfinished(step) || unreadRevision(request, history)) return false;
  // The branch may have been given a commit since the approval.
  return !approve || isApproved(step, board, history);
}

/** A change that its builder cannot get merged fails in the end, like one that keeps failing its check. */
function goesBack(team: LiveTeam, { run, step }: RunningStep): boolean {
  const { history, project } = team.store.getState();
  const revisions = history.of(WorkflowHistory).revisions.get(run.request.id) ?? [];
  const inARow = revisions.length - 1 - revisions.findLastIndex(({ update }) => !update);
  return (step.on_conflict.length > 0 || isFromDo(run.request)) && inARow < project.config.limits.rounds;
}

function sendBack(team: LiveTeam, { run, step, task }: RunningStep, { conflicts, results }: BaseMismatch): void {
  const cause = { conflicts, results, among: step.on_conflict };
  team.postOnce(`update ${task.id}`, () => updateNote(run.request, team.store.getState(), cause));
  team.refresh();
}
