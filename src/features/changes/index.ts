import type { Feature } from '../../team/live-team.ts';
import { Checkpoints } from './checkpoints.ts';
import { diff } from './commands/diff.ts';
import { merge } from './commands/merge.ts';
import { undo } from './commands/undo.ts';
import { changesSoFar } from './handover.ts';
import { GitHistory } from './history.ts';
import { GIT_HOLDS } from './holds.ts';
import { landOnThread } from './landing.ts';
import { claimFiles } from './locks.ts';
import { runMergeSteps } from './merge-step.ts';
import { baseOf, mendLinks, prepareWorktree, refreshWorktree } from './setup.ts';
import { saveAtRest, switchBranch } from './task-branches.ts';
import { tidyDaily } from './tidy.ts';

export { stretchesOf } from './attribution.ts';
export { diff } from './commands/diff.ts';
export type { TaskBranch } from './events.ts';
export { GitHistory } from './history.ts';
export type { MergeReport } from './merge.ts';
export { copiesIn, isInProject, projectPath, refName, repositoryOf, threadBranch } from './project.ts';
export { putAside } from './task-branches.ts';
export type { TicketDiff } from './ticket-diff.ts';
export type { UndoReport } from './undo.ts';

/** Knows what each task changed, by checkpoints or by branches in worktrees, so that it can be shown, undone or merged. */
export const changes: Feature = {
  fold: GitHistory,
  holds: GIT_HOLDS,
  verifiers: [landOnThread],
  handover: changesSoFar,
  baseOf,
  commands: { Git: [diff, undo, merge] },
  start(team) {
    const checkpoints = new Checkpoints(team);
    return {
      duties: [(_, state) => checkpoints.followRoles(state), mendLinks, saveAtRest(), tidyDaily(), runMergeSteps],
      preparations: [
        claimFiles(),
        (_, { role }, entry) => checkpoints.before(role.id, entry),
        switchBranch,
        refreshWorktree,
      ],
      launchSteps: [prepareWorktree],
      stop: () => checkpoints.stop(),
    };
  },
};
