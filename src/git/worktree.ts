import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../support/errors.ts';
import { moveBranch, tipOf } from './branches.ts';
import { keepTree, snapshot } from './checkpoint.ts';
import { asOurselves, asPerson, commitTree } from './commits.ts';
import { writeChanges } from './files.ts';
import { openRepository, type Repository, resolve } from './repository.ts';
import { fields, git } from './run.ts';
import { changedFiles, isSubmodule, overlay } from './trees.ts';

/**
 * A worktree's files at the moment when they stood for a commit. They may differ from it, by what a setup script left
 * there, say. Only what has changed since is work.
 */
interface Baseline {
  files: string;
  commit: string;
  /** Null before the worktree's first branch. */
  branch: string | null;
}

/** Opens the worktree at `top`, first creating it at the person's HEAD if need be. Excluded folders are left out. */
export async function ensureWorktree(main: Repository, top: string): Promise<Repository> {
  const head = await resolve(main, 'HEAD');
  if (!head)
    throw new UserError('A worktree needs a commit to start from, and there is none yet. Make a first commit.');
  if (!existsSync(top) || readdirSync(top).length === 0) {
    // The force takes over the record of a worktree whose folder was deleted.
    await git(main, ['worktree', 'add', '--force', '--detach', '--no-checkout', top, head]);
  }
  const worktree = await openWorktree(main, top);
  shareGitCryptKeys(worktree);
  if (!existsSync(join(worktree.gitDir, 'index'))) {
    await git(worktree, ['update-ref', '-d', baselineRef(worktree)]);
    await checkOut(worktree, null, head);
  }
  return worktree;
}

/** git-crypt looks for its keys in each worktree's own git folder, and its filter fails without them. */
function shareGitCryptKeys({ gitDir, commonDir }: Repository): void {
  const [keys, link] = [join(commonDir, 'git-crypt'), join(gitDir, 'git-crypt')];
  if (existsSync(keys) && !existsSync(link)) symlinkSync(keys, link);
}

/** Deletes a worktree with all that is in it. Its work must have been saved. */
export async function removeWorktree(main: Repository, worktree: Repository): Promise<void> {
  await git(main, ['worktree', 'remove', '--force', worktree.top]);
  await git(main, ['update-ref', '-d', baselineRef(worktree)]);
}

export async function openWorktree(main: Repository, top: string): Promise<Repository> {
  const found = await openRepository(top).catch(() => null);
  if (found?.commonDir !== main.commonDir || found.top !== realpathSync(top)) {
    throw new UserError(`${top} is not a worktree of ${main.top}. Move it away, and a new one is made.`);
  }
  return { ...main, top: found.top, gitDir: found.gitDir };
}

export async function baselineOf(worktree: Repository): Promise<Baseline | null> {
  const listing = await git(worktree, ['for-each-ref', '--format=%(tree) %(parent) %(subject)', baselineRef(worktree)]);
  const [files, commit, branch] = listing.split(' ');
  return files && commit && branch ? { files, commit, branch: branch === 'HEAD' ? null : branch } : null;
}

/** Declares that the files as they are now hold no work. */
export async function markBaseline(
  worktree: Repository,
  branch: string | null,
  commit: string,
  files?: string,
): Promise<void> {
  const mark = await commitTree(asOurselves(worktree), files ?? (await snapshot(worktree)), [commit], branch ?? 'HEAD');
  await git(worktree, ['update-ref', baselineRef(worktree), mark]);
}

/** The baseline's commit with the work since, as a tree. Null if there is none. No `isPrivate` file is added. */
export async function unsavedWork(
  worktree: Repository,
  baseline: Baseline,
  isPrivate: (path: string) => boolean,
): Promise<{ tree: string; files: string } | null> {
  const files = await snapshot(worktree);
  const changed = await changedFiles(worktree, { from: baseline.files, to: files });
  if (changed.length === 0) return null;
  const tree = await overlay(worktree, baseline.commit, changed);
  const work = await changedFiles(worktree, { from: baseline.commit, to: tree });
  const kept = work.filter(({ path, status }) => status === 'added' && isPrivate(path));
  return work.length > kept.length ? { tree: await overlay(worktree, tree, kept, 'from'), files } : null;
}

/** Commits the work in a worktree on its branch, or on `spare` if it has none. Returns the branch, if there was work. */
export async function saveWork(
  worktree: Repository,
  message: string,
  spare: string,
  isPrivate: (path: string) => boolean,
): Promise<string | null> {
  const baseline = await baselineOf(worktree);
  if (!baseline) return null;
  const branch = baseline.branch ?? spare;
  const tip = await tipOf(worktree, branch);
  // The agent may have made commits of its own. They stay in the history, but it is the files that were checked.
  const moved = tip && tip !== baseline.commit ? { tree: baseline.commit, files: baseline.files } : null;
  const work = (await unsavedWork(worktree, baseline, isPrivate)) ?? moved;
  if (!work) return null;
  const commit = await commitTree(await asPerson(worktree), work.tree, [tip ?? baseline.commit], message);
  await moveBranch(worktree, branch, commit, tip);
  await markBaseline(worktree, branch, commit, work.files);
  await pointAt(worktree, branch, commit);
  return branch;
}

/** Brings a worktree whose work has been saved to a commit, and moves the branch there. Null detaches it. */
export async function checkOut(worktree: Repository, branch: string | null, commit: string): Promise<void> {
  const [baseline, now] = await Promise.all([baselineOf(worktree), snapshot(worktree)]);
  const wanted = await changedFiles(worktree, { from: baseline?.commit ?? now, to: commit });
  const files = await changedFiles(worktree, { from: now, to: await overlay(worktree, now, wanted) });
  if (files.length > 0) await keepTree(worktree, now, `Before switching ${worktree.top}`);
  // If we die half way, no baseline is better than one by which the switch would look like work.
  await git(worktree, ['update-ref', '-d', baselineRef(worktree)]);
  try {
    await writeChanges(
      worktree,
      files.filter((file) => !isSubmodule(file)),
    );
  } catch (error) {
    if (baseline) await markBaseline(worktree, baseline.branch, baseline.commit);
    throw error;
  }
  // A submodule with no folder would count as deleted.
  for (const file of files)
    if (file.to.mode === '160000') mkdirSync(join(worktree.top, file.path), { recursive: true });
  if (branch) await moveBranch(worktree, branch, commit, await tipOf(worktree, branch));
  await pointAt(worktree, branch, commit);
  await markBaseline(worktree, branch, commit);
}

/** The submodules, and other repositories within a worktree, that have edits which are not committed in them. */
export async function editedSubmodules(worktree: Repository): Promise<string[]> {
  const status = await git(worktree, [
    'status',
    '--porcelain=v2',
    '-z',
    '--ignore-submodules=untracked',
    '--untracked-files=no',
  ]);
  return fields(status).flatMap((line) => /^1 .. S.M. (?:\S+ ){5}(.*)$/s.exec(line)?.[1] ?? []);
}

/** Makes HEAD and the index agree with the files, so that the agent's own `git status` shows only its work. */
export async function pointAt(worktree: Repository, branch: string | null, commit: string): Promise<void> {
  await git(
    worktree,
    branch ? ['symbolic-ref', 'HEAD', `refs/heads/${branch}`] : ['update-ref', '--no-deref', 'HEAD', commit],
  );
  await git(worktree, ['reset', '--quiet']);
  if (worktree.excluded.length === 0) return;
  const absent = await git(worktree, ['ls-files', '-z', '--', ...worktree.excluded.map((path) => `:(literal)${path}`)]);
  if (absent) await git(worktree, ['update-index', '--skip-worktree', '-z', '--stdin'], { input: absent });
}

function baselineRef({ top }: Repository): string {
  return `refs/agentteam/worktrees/${createHash('sha256').update(top).digest('hex').slice(0, 16)}`;
}
