import { isRun } from '../../board/system.ts';
import type { Feature } from '../../team/live-team.ts';
import { slowPreparation } from '../../team/slow-preparation.ts';
import { switchConversation } from '../pools/index.ts';
import { taskBehind } from './attribution.ts';
import { type Change, changesIn, hasUnmergedWork, ticketsOfUnmerged } from './change.ts';
import { Checkpoints, lastCheckpoint } from './checkpoints.ts';
import { finishChanges, withdrawNotices } from './chores.ts';
import { cleanUpChanges } from './clean-up.ts';
import { changesCommand } from './commands/changes.ts';
import { diff } from './commands/diff.ts';
import { doCommand } from './commands/do.ts';
import { merge } from './commands/merge.ts';
import { pr } from './commands/pr.ts';
import { revise } from './commands/revise.ts';
import { tryCommand } from './commands/try.ts';
import { undo } from './commands/undo.ts';
import { runHandoffSteps } from './hand-off-steps.ts';
import { changesSoFar } from './handover.ts';
import { hideTicketsOfDo } from './hidden-tickets.ts';
import { GitHistory } from './history.ts';
import { GIT_HOLDS } from './holds.ts';
import { landOnThread } from './landing.ts';
import { claimFiles } from './locks.ts';
import { RefWatcher } from './observe.ts';
import { moveRole, moveRolesBack } from './placement.ts';
import { followPullRequests } from './pull-requests/follow.ts';
import { codeFromHost, keepCodeOnHost } from './remote-code.ts';
import { baseOf, prepareWorktree, refreshWorktree, repairLinks } from './setup.ts';
import { saveAtRest, switchBranch } from './task-branches.ts';
import { tidyDaily } from './tidy.ts';
import { removeUnusedWorktrees } from './unused-worktrees.ts';

declare module '../../api/status.ts' {
  interface Status {
    changes: Change[];
  }
}

export { stretchesOf } from './attribution.ts';
export { type Change, describeChange, hasUnmergedWork, isClosed } from './change.ts';
export type { ChangeRecord } from './change-history.ts';
export { listChanges } from './commands/changes.ts';
export { doCommand } from './commands/do.ts';
export { FOR_THE_ROLES } from './commit-message.ts';
export type { TaskBranch } from './events.ts';
export { GitHistory } from './history.ts';
export type { MergeReport } from './merge.ts';
export { observed, observeLive } from './observe.ts';
export { copiesIn, isInProject, projectPath, refName, repositoryOf, threadBranch } from './project.ts';
export { destinationOf } from './pull-requests/destination.ts';
export { refreshPullRequests } from './pull-requests/follow.ts';
export { publishChange } from './pull-requests/publish.ts';
export { checkingHostOf } from './remote-code.ts';
export { putAside } from './task-branches.ts';
export { changesToShow, type Selection, select } from './ticket-diff.ts';
export type { UndoReport } from './undo.ts';

/**
 * Gives each run of a workflow a branch, and takes it as far as its merge or pull request. Knows what each task changed, by checkpoints
 * or by branches in worktrees, so that it can be shown or undone.
 */
export const changes: Feature = {
  fold: GitHistory,
  holds: [...GIT_HOLDS, codeFromHost],
  verifiers: [keepCodeOnHost, landOnThread],
  keeps: (entry, state) => isRun(entry) && hasUnmergedWork(entry, state),
  needs: ticketsOfUnmerged,
  handover: changesSoFar,
  baseOf,
  afterStop: lastCheckpoint,
  status: (state) => ({ changes: changesIn(state) }),
  commands: { Changes: [doCommand, changesCommand, revise, tryCommand, merge, pr], Git: [diff, undo] },
  start(team) {
    const checkpoints = new Checkpoints(team);
    const refs = new RefWatcher(team);
    return {
      duties: [
        (_, state) => checkpoints.followRoles(state),
        repairLinks,
        saveAtRest(),
        tidyDaily(),
        removeUnusedWorktrees(),
        runHandoffSteps,
        followPullRequests(),
        finishChanges,
        withdrawNotices,
        cleanUpChanges(),
        moveRolesBack,
        hideTicketsOfDo(),
      ],
      preparations: [
        claimFiles(),
        slowPreparation('it is restarted in another folder', moveRole),
        // Before the worktree is touched, so that nothing of the last change is still running in it.
        slowPreparation('it is restarted in another conversation', (_, runner, entry) =>
          switchConversation(team, runner, entry, taskBehind(entry, runner.role.id, team.store.getState())),
        ),
        slowPreparation('git saves a checkpoint, which large untracked files make slow', (_, { role }, entry) =>
          checkpoints.before(role.id, entry),
        ),
        slowPreparation("its worktree is switched to the task's branch", switchBranch),
        slowPreparation('its worktree is cleaned and set up', refreshWorktree),
      ],
      launchSteps: [prepareWorktree],
      stop: async () => refs.stop(),
    };
  },
};
