import { type Entry, threadOf } from '../../board/entry.ts';
import { checkedOutAt, tipOf } from '../../git/branches.ts';
import { keepTree } from '../../git/checkpoint.ts';
import { asOurselves, commitTree, treeOf } from '../../git/commits.ts';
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
  request: Entry,
  passed: boolean,
): Promise<string | null> {
  const records = branchesOf(team, request);
  for (const [top, role] of new Map(records.map(({ worktree, role }) => [worktree, role]))) {
    const worktree = await openWorktree(repository, top).catch(() => null);
    const baseline = worktree && (await baselineOf(worktree));
    if (!worktree || !records.some(({ branch }) => branch === baseline?.branch)) continue;
    await putAside(team, worktree, role);
    await checkOut(worktree, null, head);
  }
  let commit = await tipOf(repository, threadBranch(repository, request.thread));
  for (const { branch } of passed ? [] : records.toReversed()) {
    const tip = await tipOf(repository, branch);
    if (!tip) continue;
    const { tree, conflicts } = await mergeCommits(repository, commit ?? tip, tip);
    if (conflicts.length === 0) commit = await commitTree(asOurselves(repository), tree, [commit ?? tip, tip], branch);
  }
  return commit;
}

/** Removes those of an item's branches that hold nothing beyond `work`, which is now committed or on its ref. */
export async function dropBranches(team: LiveTeam, checkout: Checkout, request: Entry, work: string): Promise<void> {
  const { repository } = checkout;
  const names = [...branchesOf(team, request).map(({ branch }) => branch), threadBranch(repository, request.thread)];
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

function branchesOf(team: LiveTeam, request: Entry): TaskBranch[] {
  const { board, history } = team.store.getState();
  return threadOf(board, request).flatMap(({ id }) => history.of(GitHistory).branches.get(id) ?? []);
}
