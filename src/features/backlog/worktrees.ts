import { checkedOutAt, tipOf } from '../../git/branches.ts';
import { keepTree } from '../../git/checkpoint.ts';
import { asOurselves, commitTree, treeOf } from '../../git/commits.ts';
import { resolve } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import { mergeCommits } from '../../git/trees.ts';
import { baselineOf, checkOut, openWorktree } from '../../git/worktree.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { GitHistory, putAside, type TaskBranch, threadBranch } from '../changes/index.ts';
import { type Checkout, itemFiles } from './checkout.ts';

/**
 * Takes the roles' worktrees off an item, and returns a commit with its work, if it has any. After a failure that
 * includes the steps that did not pass, the latest first, as far as they fit together.
 */
export async function collectBranches(
  team: LiveTeam,
  { repository, head }: Checkout,
  tasks: string[],
  passed: boolean,
): Promise<string | null> {
  const [request] = tasks;
  if (!request) return null;
  const records = branchesOf(team, tasks);
  for (const [top, role] of new Map(records.map(({ worktree, role }) => [worktree, role]))) {
    const worktree = await openWorktree(repository, top).catch(() => null);
    const baseline = worktree && (await baselineOf(worktree));
    if (!worktree || !records.some(({ branch }) => branch === baseline?.branch)) continue;
    await putAside(team, worktree, role);
    await checkOut(worktree, null, head);
  }
  let commit = await tipOf(repository, threadBranch(repository, request));
  for (const { branch } of passed ? [] : records.toReversed()) {
    const tip = await tipOf(repository, branch);
    if (!tip) continue;
    const { tree, conflicts } = await mergeCommits(repository, commit ?? tip, tip);
    if (conflicts.length === 0) commit = await commitTree(asOurselves(repository), tree, [commit ?? tip, tip], branch);
  }
  return commit;
}

/** An item is a change like any other, and its commit is how that change is merged. */
export async function noteLanding(
  team: LiveTeam,
  { repository }: Checkout,
  change: string,
  commit: string,
): Promise<void> {
  const record = team.store.getState().history.of(GitHistory).changes.records.get(change);
  if (!record || record.merged) return;
  const [from, head] = await Promise.all([resolve(repository, `${commit}^`), tipOf(repository, record.branch)]);
  team.record({ type: 'change-merged', change, commit, from: from ?? undefined, head: head ?? undefined });
}

/** Removes those of an item's branches that hold nothing beyond `work`, which is now committed or on its ref. */
export async function dropBranches(team: LiveTeam, checkout: Checkout, tasks: string[], work: string): Promise<void> {
  const { repository } = checkout;
  const names = [
    ...branchesOf(team, tasks).map(({ branch }) => branch),
    ...tasks.slice(0, 1).map((request) => threadBranch(repository, request)),
  ];
  for (const branch of names) {
    const tip = await tipOf(repository, branch);
    if (!tip || (await checkedOutAt(repository, branch))) continue;
    const { tree, conflicts } = await mergeCommits(repository, work, tip);
    const clashes = conflicts.some((path) => !checkout.ours.includes(path));
    if (clashes || (await itemFiles(checkout, { from: work, to: tree })).length > 0) continue;
    // `diff` and `undo` of a single step still need its commits.
    await keepTree(repository, await treeOf(repository, tip), `The steps on ${branch}`, tip);
    await git(repository, ['update-ref', '-d', `refs/heads/${branch}`, tip]);
  }
}

function branchesOf(team: LiveTeam, tasks: string[]): TaskBranch[] {
  const { history } = team.store.getState();
  return tasks.flatMap((id) => history.of(GitHistory).branches.get(id) ?? []);
}
