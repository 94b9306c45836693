import { isUnfinished } from '../../board/entry.ts';
import { tasksWithin } from '../../board/system.ts';
import { branchesBelow, checkedOutAt, tipOf } from '../../git/branches.ts';
import { keepTree } from '../../git/checkpoint.ts';
import { isAncestor, treeOf } from '../../git/commits.ts';
import type { Repository } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';
import { dropBranch, listedRecords, publicationRef } from './change-branch.ts';
import type { ChangeRecord } from './change-history.ts';
import { GitHistory } from './history.ts';
import { repositoryOf } from './project.ts';
import { vacate } from './task-branches.ts';
import { removeTryWorktree } from './try-worktree.ts';

/** Removes the branches and worktrees of merged and cancelled changes, as far as they hold nothing that would be lost. */
export function cleanUpChanges(): Duty {
  const cleaned = new Set<string>();
  return (team, state) => {
    const closed = listedRecords(state).filter((record) => {
      const request = state.board.get(record.change);
      if (!request || isUnfinished(request) || !(record.merged || request.state === 'cancelled')) {
        cleaned.delete(record.change);
        return false;
      }
      return !cleaned.has(record.change);
    });
    if (closed.length === 0) return;
    team.inBackground('clean up after changes', async () => {
      const main = await repositoryOf(state.project);
      const existing = new Set(await branchesBelow(main, 'agentteam'));
      for (const record of closed) {
        await removeTryWorktree(state.project, main, record.change);
        if (record.merged) await team.withGitLock(() => dropBranches(team, main, record, existing, state));
        cleaned.add(record.change);
      }
    });
  };
}

async function dropBranches(
  team: LiveTeam,
  main: Repository,
  record: ChangeRecord,
  existing: Set<string>,
  { board, history }: TeamState,
): Promise<void> {
  const { head, from } = record.merged ?? {};
  // The commit with which a forge has merged it may not be here.
  const commit = from ? record.merged?.commit : head;
  const request = board.get(record.change);
  if (!request || !commit || record.adopted) return;
  if (head && existing.has(record.branch)) {
    if (record.publication) {
      await keepTree(main, await treeOf(main, head), `${record.change} as it was merged`, head);
      await git(main, ['update-ref', '-d', publicationRef(main, record.change)]);
    }
    await dropBranch(main, record, head);
  }
  const known = history.of(GitHistory);
  const ids = new Set(tasksWithin(request).map(({ id }) => id));
  const tasks = [...ids].flatMap((id) => known.branches.get(id) ?? []);
  // A rebase or a later round has carried these on under other names.
  const carriedOn = new Set([
    ...known.commitsOf(ids).map(({ to }) => to),
    ...tasks.flatMap(({ inherited = [] }) => inherited),
  ]);
  for (const task of tasks.filter(({ branch }) => existing.has(branch))) {
    // A role that the person is talking to keeps its branch until the next start.
    if (team.runners.get(task.role)?.view.state !== 'working') await vacate(team, main, task);
    const tip = await tipOf(main, task.branch);
    if (!tip || (await checkedOutAt(main, task.branch))) continue;
    if (!(await isAncestor(main, tip, commit))) {
      if (!carriedOn.has(tip) && !(head && (await isAncestor(main, tip, head)))) continue;
      // The diff of a single step still needs its commits.
      await keepTree(main, await treeOf(main, tip), `The work on ${task.branch}`, tip);
    }
    await git(main, ['update-ref', '-d', `refs/heads/${task.branch}`, tip]);
  }
}
