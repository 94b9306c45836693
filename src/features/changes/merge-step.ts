import type { Entry } from '../../board/entry.ts';
import { messageOf } from '../../support/errors.ts';
import { plural } from '../../support/text.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';
import { conclude, dueMerges } from '../workflows/index.ts';
import { mergeBranchOf } from './merge.ts';

/** Carries out the workflows' `merge: true` steps. */
export const runMergeSteps: Duty = (team, state) => {
  for (const due of dueMerges(state)) {
    team.inBackground(`merge ${due.task.id}`, () =>
      mergeThread(team, due.run.request).then(
        (text) => conclude(team, due, { outcome: 'pass', text }),
        (error) => conclude(team, due, { outcome: 'fail', text: messageOf(error) }),
      ),
    );
  }
};

/** Lands a run's thread on the person's branch, and says what it did. It is safe to repeat. */
async function mergeThread(team: LiveTeam, run: Entry): Promise<string> {
  const { project, board } = team.store.getState();
  if (project.config.isolation === 'shared')
    return 'The changes are in the checkout already, for the person to commit.';
  const merged = await team.withGitLock(() => mergeBranchOf(project, board.get(run.thread) ?? run));
  if (!merged?.files.length) return 'There was nothing left to merge.';
  return `Merged ${plural(merged.files.length, 'file')} into ${merged.into}, as ${merged.commit.slice(0, 12)}.`;
}
