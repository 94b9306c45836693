import { isUnfinished } from '../../board/entry.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { plural } from '../../support/text.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';
import { conclude, dueMerges, type RunningStep, unreadRevision, WorkflowHistory } from '../workflows/index.ts';
import { changeBelow } from './change.ts';
import { isFromDo, isIsolated, recordOf } from './change-branch.ts';
import { mergeBranchOf } from './merge.ts';
import { MergeMisfit, mergeChange } from './merge-change.ts';
import { observeLive } from './observe.ts';
import { updateNote } from './update.ts';

/** Carries out the workflows' `merge: true` steps. A stacked change waits for the one below it. */
export const runMergeSteps: Duty = (team, state) => {
  for (const due of dueMerges(state)) {
    const record = recordOf(state.history, due.run.request);
    if (record && changeBelow(record, state)) continue;
    team.inBackground(`merge ${due.task.id}`, async () => {
      try {
        conclude(team, due, { outcome: 'pass', text: await mergeRun(team, due) });
      } catch (error) {
        if (!isWanted(team, due)) return;
        if (error instanceof MergeMisfit && goesBack(team, due)) return sendBack(team, due, error);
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
  const commit = <Result>(work: () => Promise<Result>): Promise<Result> =>
    team.withGitLock(() => (isWanted(team, due) ? work() : Promise.reject(new UserError('It was called off.'))));
  const merged =
    record && !record.adopted
      ? await mergeChange({ state, request, record, run: (it) => team.runShell(it), squash: due.step.squash, commit })
      : await commit(() => mergeBranchOf(state.project, state.board.get(request.thread) ?? request, record?.branch));
  await observeLive(team);
  if (!merged?.files.length) return 'There was nothing left to merge.';
  return `Merged ${plural(merged.files.length, 'file')} into ${merged.into}, as ${merged.commit.slice(0, 12)}.`;
}

function isWanted(team: LiveTeam, { task, run }: RunningStep): boolean {
  const { board, history } = team.refresh();
  const [step, request] = [board.get(task.id), board.get(run.request.id)];
  return Boolean(step && request && isUnfinished(step) && !unreadRevision(request, history));
}

/** A change that its builder cannot get merged fails in the end, like one that keeps failing its check. */
function goesBack(team: LiveTeam, { run, step }: RunningStep): boolean {
  const { history, project } = team.store.getState();
  const revisions = history.of(WorkflowHistory).revisions.get(run.request.id) ?? [];
  const inARow = revisions.length - 1 - revisions.findLastIndex(({ update }) => !update);
  return (step.on_conflict.length > 0 || isFromDo(run.request)) && inARow < project.config.limits.rounds;
}

function sendBack(team: LiveTeam, { run, step, task }: RunningStep, { conflicts, results }: MergeMisfit): void {
  const cause = { conflicts, results, among: step.on_conflict };
  team.postOnce(`update ${task.id}`, () => updateNote(run.request, team.store.getState(), cause));
  team.refresh();
}
