import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../support/errors.ts';
import { CHECKPOINTS, checkpointOf, keepTree, notesOf, withNotes } from './checkpoint.ts';
import { treeOf } from './commits.ts';
import { type FileDetails, readDetails, restoreDetails, tryStat, withFolders } from './file-details.ts';
import { listed, onDisk, requireRoom, writeChanges } from './files.ts';
import { requireRecoverable } from './filters.ts';
import {
  CheckoutBusy,
  currentBranch,
  dirtyPaths,
  type Repository,
  requireNoOperation,
  resolve,
  withPrivateIndex,
} from './repository.ts';
import { GitError, git, withEnv } from './run.ts';
import { type Change, changedFiles, type FileChange, isSubmodule, overlay, stage } from './trees.ts';

// Every undo, rollback, commit and merge reaches the person's files, index and branch through this module. It saves
// what it replaces, and when in doubt it changes nothing and names the files.

/** The details of the unusual files that commits and merges have replaced, for a later undo. */
const REPLACED = `${CHECKPOINTS}/replaced`;
/** Most git commands, and an editor's background `git status`, hold the index for less than this. */
const LOCK_WAIT_MS = 2000;

/** New contents for some of the checkout's files. `from` is a snapshot of all of them, and `to` is what it becomes. */
export interface Replacement extends Change {
  files: FileChange[];
  /** How the files were at the time that they go back to. */
  details?: FileDetails;
  /** Ignored files and folders to move, each to a place that is free. */
  moves?: { from: string; to: string }[];
}

export interface Advance extends Change {
  branch: string;
  /** Paths whose files stay as they are on disk, because the commit was made from them. */
  inPlace?: ReadonlySet<string>;
  /** The hook that hears of it. */
  hook?: 'post-merge' | 'post-commit';
}

/** Refuses a replacement that would lose something which no checkpoint holds. */
export async function requireReplaceable(repository: Repository, files: FileChange[]): Promise<void> {
  requireRoom(repository, files);
  await requireRecoverable(repository, files);
}

/** Changes files, and not the index or the branch. Returns checkpoints of before and after, the one the other's parent. */
export async function replaceFiles(repository: Repository, plan: Replacement, message: string): Promise<Change> {
  requireNoOperation(repository);
  await requireReplaceable(repository, plan.files);
  const from = await checkpointOf(repository, plan.from, `Before: ${message}`);
  await writeChanges(repository, plan.files, plan.details).catch((error) => {
    throw new UserError(`${messageOf(error)}\nThe files as they were before are in commit ${from}.`);
  });
  for (const move of plan.moves ?? []) moveIfFree(repository.top, move);
  removeEmptiedRepositories(repository, plan.files);
  return { from, to: await keepTree(repository, await treeOf(repository, plan.to), message, from) };
}

/**
 * Fast-forwards the current branch, its index and its files together. Uncommitted work in other files stays as it is.
 * It throws `CheckoutBusy` if the person is using git, or the branch is no longer at `from`.
 */
export async function advanceBranch(repository: Repository, advance: Advance): Promise<FileChange[]> {
  const { from, to, inPlace = new Set(), hook = 'post-merge' } = advance;
  const files = await changedFiles(repository, { from, to });
  const toWrite = files.filter((file) => !inPlace.has(file.path) && !isSubmodule(file));
  await requireIdle(repository, advance);
  const dirty = new Set(toWrite.length > 0 ? await dirtyPaths(repository) : []);
  const edited = toWrite.map(({ path }) => path).filter((path) => dirty.has(path));
  if (edited.length > 0)
    throw new EditsInTheWay(
      `Nothing was changed, because you have uncommitted edits in ${listed(edited)}. Commit or stash them first.`,
    );
  await requireReplaceable(repository, toWrite).catch((error) => {
    throw new EditsInTheWay(messageOf(error));
  });
  const details = await saveDetails(repository, from, toWrite);

  // Git leaves a file alone whose index entry is already the new one.
  const staged = await setIndex(repository, to, inPlace, () => requireIdle(repository, advance));
  try {
    // A merge refuses to go past a file that leaves git and stays on disk.
    const keepsDeleted = files.some(
      ({ path, status }) => status === 'deleted' && inPlace.has(path) && onDisk(repository.top, path),
    );
    await whenUnlocked(
      () => (keepsDeleted ? writeThenMove(repository, advance, toWrite) : fastForward(repository, to, hook)),
      () => requireIdle(repository, advance),
    );
  } catch (error) {
    // An entry that stayed staged would go into the person's next commit.
    await resetIndex(repository, new Set(staged.map(({ path }) => path))).catch(() => {});
    await requireIdle(repository, advance);
    throw error;
  }
  if (details) {
    await withPrivateIndex(repository, async (indexed) => {
      await stage(indexed, toWrite, 'to');
      await restoreDetails(indexed, details);
    });
    // Git takes a file whose size has changed for modified, until its entry is set anew.
    const resized = toWrite.filter(({ path }) => details.lineEnds.some(([known]) => known === path));
    if (resized.length > 0) await stage(repository, resized, 'to').catch(() => {});
  }
  // As in git, nothing that this hook says can undo the commit.
  if (hook === 'post-commit')
    await git(repository, ['hook', 'run', '--ignore-missing', hook], { hooks: true }).catch(() => {});
  return files;
}

/** The person's own edits or ignored files keep a commit out of the checkout. */
export class EditsInTheWay extends UserError {}

/** Unstages these paths, after saving what was staged. The files stay as they are. */
export async function resetIndex(repository: Repository, paths: ReadonlySet<string>): Promise<void> {
  await setIndex(repository, 'HEAD', paths);
}

/** Waits a moment for another git command to let go of the index. */
export async function requireUnlocked({ gitDir }: Repository): Promise<void> {
  const lock = join(gitDir, 'index.lock');
  for (let waited = 0; existsSync(lock); waited += 50) {
    if (waited >= LOCK_WAIT_MS)
      throw new CheckoutBusy(
        `Another git command is using the checkout. Finish it, or if there is none delete ${lock}.`,
      );
    await sleep(50);
  }
}

/** The details that files had when a commit or a merge replaced them. The latest comes last. */
export async function replacedDetails(repository: Repository): Promise<FileDetails[]> {
  const commits = await git(repository, ['for-each-ref', '--sort=creatordate', '--format=%(objectname)', REPLACED]);
  const notes = await Promise.all(commits.split('\n').map((commit) => (commit ? notesOf(repository, commit) : null)));
  return notes.filter((note) => note !== null);
}

async function fastForward(repository: Repository, to: string, hook: Advance['hook']): Promise<void> {
  // Options in `branch.NAME.mergeOptions` come first, so these overrule them.
  const safely = ['--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures'];
  const named = withEnv(repository, { GIT_REFLOG_ACTION: 'agentteam' });
  await git(named, ['merge', ...safely, '--quiet', to], { hooks: hook === 'post-merge' });
}

/** The two steps of a fast-forward, for only these files. */
async function writeThenMove(
  repository: Repository,
  { branch, from, to }: Advance,
  files: FileChange[],
): Promise<void> {
  if (files.length > 0) {
    await git(repository, ['update-index', '-q', '--refresh'], { accept: [1] });
    await git(repository, ['read-tree', '-m', '-u', from, await overlay(repository, from, files)]);
  }
  await git(repository, ['update-ref', '-m', 'agentteam: Fast-forward', `refs/heads/${branch}`, to, from]);
}

async function saveDetails(repository: Repository, commit: string, files: FileChange[]): Promise<FileDetails | null> {
  if (files.length === 0) return null;
  const details = await readDetails(repository, commit, new Set(files.map(({ path }) => path)));
  if (details.modes.length + details.lineEnds.length === 0) return null;
  const message = withNotes('Before a commit lands', details);
  await keepTree(repository, await treeOf(repository, commit), message, undefined, REPLACED);
  return details;
}

async function requireIdle(repository: Repository, { branch, from }: Advance): Promise<void> {
  await requireUnlocked(repository);
  requireNoOperation(repository);
  const [current, head] = await Promise.all([currentBranch(repository), resolve(repository, 'HEAD')]);
  if (current !== branch) throw new CheckoutBusy(`Nothing was changed, because the checkout has left ${branch}.`);
  if (head !== from) throw new CheckoutBusy(`Nothing was changed, because ${branch} has moved meanwhile.`);
}

/** Gives these paths the index entries that a commit has. Returns the entries that changed. */
async function setIndex(
  repository: Repository,
  commit: string,
  paths: ReadonlySet<string>,
  ready: () => Promise<void> = () => requireUnlocked(repository),
): Promise<FileChange[]> {
  if (paths.size === 0) return [];
  const differing = (await changedFiles(repository, { from: commit, to: '--cached' })).filter(({ path }) =>
    paths.has(path),
  );
  if (differing.length === 0) return [];
  await withPrivateIndex(repository, async (indexed) => {
    await stage(indexed, differing, 'to');
    await keepTree(repository, await git(indexed, ['write-tree']), 'What was staged');
  });
  await ready();
  await whenUnlocked(() => stage(repository, differing, 'from'), ready);
  return differing;
}

/** Another git command can take the index between our look and our own command. */
async function whenUnlocked(work: () => Promise<unknown>, ready: () => Promise<void>, tries = 3): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof GitError && /\.lock'|Unable to write index/i.test(error.message))) throw error;
    if (tries === 1) throw new CheckoutBusy(error.message);
    await ready();
    await whenUnlocked(work, ready, tries - 1);
  }
}

function moveIfFree(top: string, { from, to }: { from: string; to: string }): void {
  const blocked = withFolders(dirname(to)).some((folder) => onDisk(top, folder)?.isDirectory() === false);
  if (blocked || onDisk(top, to) || !onDisk(top, from)) return;
  mkdirSync(dirname(join(top, to)), { recursive: true });
  renameSync(join(top, from), join(top, to));
  removeEmptyFolders(top, dirname(from));
}

/** A `.git` with none of its files left would stay in `git status` for good. It is kept inside the outer one. */
function removeEmptiedRepositories({ top, gitDir }: Repository, files: FileChange[]): void {
  const deleted = files.filter(({ status }) => status === 'deleted');
  const folders = new Set(deleted.flatMap(({ path }) => withFolders(dirname(path))));
  for (const folder of [...folders].sort((a, b) => b.length - a.length)) {
    if (!onDisk(top, `${folder}/.git`)?.isDirectory() || readdirSync(join(top, folder)).length > 1) continue;
    const kept = join(gitDir, 'agentteam-removed', randomUUID());
    if (tryStat(gitDir)?.dev !== onDisk(top, folder)?.dev) continue;
    mkdirSync(dirname(kept), { recursive: true });
    renameSync(join(top, folder, '.git'), kept);
    removeEmptyFolders(top, folder);
  }
}

function removeEmptyFolders(top: string, innermost: string): void {
  for (const folder of withFolders(innermost)) {
    if (readdirSync(join(top, folder)).length > 0) return;
    rmdirSync(join(top, folder));
  }
}
