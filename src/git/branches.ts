import { UserError } from '../support/errors.ts';
import { advanceBranch } from './checkout.ts';
import { asPerson, commitTree, isAncestor } from './commits.ts';
import { listed } from './files.ts';
import { rebasedAt } from './rebasing.ts';
import { currentBranch, type Repository, requireNoOperation, resolve } from './repository.ts';
import { git } from './run.ts';
import { type FileChange, mergeCommits } from './trees.ts';

export function tipOf(repository: Repository, branch: string): Promise<string | null> {
  return resolve(repository, `refs/heads/${branch}`);
}

export async function branchesBelow(repository: Repository, folder: string): Promise<string[]> {
  const listing = await git(repository, ['for-each-ref', '--format=%(refname:strip=2)', `refs/heads/${folder}`]);
  return listing.split('\n').filter(Boolean);
}

/** Moves a branch, or creates it if `from` is null. It fails if someone else has moved it meanwhile. */
export async function moveBranch(
  repository: Repository,
  branch: string,
  to: string,
  from: string | null,
): Promise<void> {
  await git(repository, ['update-ref', '-m', 'agentteam', `refs/heads/${branch}`, to, from ?? '']);
}

/** The folder in which a branch is checked out or being rebased, if there is one. */
export async function checkedOutAt(repository: Repository, branch: string): Promise<string | null> {
  const folder = await git(repository, ['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`]);
  return folder || rebasedAt(repository, branch);
}

/** Deletes a branch only if `keeper` has all of its commits and it is not checked out. */
export async function dropMerged(repository: Repository, branch: string, keeper: string): Promise<void> {
  const tip = await tipOf(repository, branch);
  if (!tip || !(await isAncestor(repository, tip, keeper)) || (await checkedOutAt(repository, branch))) return;
  await git(repository, ['update-ref', '-d', `refs/heads/${branch}`, tip]);
}

export interface Merged {
  into: string;
  /** Where that branch was before. */
  from: string;
  commit: string;
  files: FileChange[];
}

/**
 * Merges a branch into the current one. The merge is worked out aside and then fast-forwarded to, so the checkout is
 * never left in the middle of one, and uncommitted work either stays as it is or stops the merge. `vet` may
 * refuse a merge commit.
 */
export async function mergeIntoCurrent(
  repository: Repository,
  branch: string,
  message: string,
  vet: (commit: string) => Promise<void> = async () => {},
): Promise<Merged> {
  const into = await requireBranch(repository);
  const [head, tip] = await Promise.all([resolve(repository, 'HEAD'), tipOf(repository, branch)]);
  if (!head || !tip) throw new UserError(`${head ? branch : into} has no commits.`);
  if (await isAncestor(repository, tip, head)) return { into, from: head, commit: head, files: [] };
  let commit = tip;
  if (!(await isAncestor(repository, head, tip))) {
    const { tree, conflicts } = await mergeCommits(repository, head, tip);
    if (conflicts.length > 0) {
      const advice = `Resolve it with \`git merge ${branch}\`.`;
      throw new UserError(`Nothing was merged: ${branch} conflicts with ${into} in ${listed(conflicts)}. ${advice}`);
    }
    commit = await commitTree(await asPerson(repository), tree, [head, tip], message);
    await vet(commit);
  }
  return { into, from: head, commit, files: await advanceBranch(repository, { branch: into, from: head, to: commit }) };
}

/** The current branch, if it is in a state to take a commit. */
export async function requireBranch(repository: Repository): Promise<string> {
  requireNoOperation(repository);
  const branch = await currentBranch(repository);
  if (!branch) throw new UserError('HEAD is detached, so a commit would be on no branch. Switch to a branch first.');
  return branch;
}
