import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { messageOf, UserError } from '../support/errors.ts';
import { fields, git, type Place, withEnv } from './run.ts';

/** One checkout of a repository: the person's, or a worktree. */
export interface Repository extends Place {
  gitDir: string;
  /** What all of the repository's checkouts share. */
  commonDir: string;
  /** The folder that it was opened from, relative to `top`. Empty at the top. */
  prefix: string;
  /** Folders, relative to `top`, that are never recorded, compared or changed. */
  excluded: string[];
}

const OPERATIONS: Record<string, string> = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
};

/** Opens the checkout that holds a folder, or says why there is none. Both arguments are real, absolute paths. */
export async function openRepository(folder: string, excluded: string[] = []): Promise<Repository> {
  const question = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-dir', '--git-common-dir'];
  const answer = await git({ top: folder }, question).catch((error) => {
    const cause = messageOf(error);
    if (/spawn git ENOENT/.test(cause)) throw new UserError('The git program is not installed, or not on PATH.');
    throw /not a git repository/.test(cause) ? new UserError(`${folder} is not in a git repository.`) : error;
  });
  const [top = '', gitDir = '', commonDir = ''] = answer.split('\n').slice(-3);
  const inside = excluded.map((path) => relative(top, path)).filter((path) => path && !path.startsWith('../'));
  return { top, gitDir, commonDir, prefix: relative(top, folder), excluded: inside };
}

/** The object that a name stands for. Null if there is none, as for HEAD before the first commit. */
export async function resolve(repository: Place, name: string): Promise<string | null> {
  return (await git(repository, ['rev-parse', '--quiet', '--verify', name], { accept: [1] })) || null;
}

export async function allExist(repository: Place, objects: string[]): Promise<boolean> {
  const answers = await git(repository, ['cat-file', '--batch-check'], {
    input: objects.map((it) => `${it}\n`).join(''),
  });
  return !/ missing$/m.test(answers);
}

/** Whether git ignores a folder and tracks nothing in it. */
export async function isIgnored(repository: Place, folder: string): Promise<boolean> {
  return (await git(repository, ['check-ignore', '--', `./${folder}`], { accept: [1] })) !== '';
}

/** Null for a detached HEAD. */
export async function currentBranch(repository: Place): Promise<string | null> {
  return (await git(repository, ['branch', '--show-current'])) || null;
}

/** The person is in the middle of something in git. The same request may succeed later. */
export class CheckoutBusy extends UserError {}

/** Refuses while the person is in the middle of a merge, a rebase or the like. */
export function requireNoOperation({ gitDir }: Repository): void {
  const operation = Object.entries(OPERATIONS).find(([marker]) => existsSync(join(gitDir, marker)))?.[1];
  if (operation) throw new CheckoutBusy(`A git ${operation} is in progress. Finish or abort it first.`);
}

/** The pathspec for everything but what is excluded. */
export function scope({ excluded }: Repository): string[] {
  return ['--', '.', ...excluded.map((path) => `:(exclude,literal)${path}`)];
}

/** Every staged, unstaged or untracked path. A clean checkout has none. */
export async function dirtyPaths(repository: Repository): Promise<string[]> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', ...scope(repository)];
  return fields(await git(repository, status)).map((line) => line.slice(3));
}

export async function withTemporaryFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'agentteam-git-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Works with an index of our own, empty at first. */
export function withPrivateIndex<Result>(
  repository: Repository,
  work: (indexed: Repository, file: string) => Promise<Result>,
): Promise<Result> {
  return withTemporaryFolder((folder) => {
    const file = join(folder, 'index');
    return work(withEnv(repository, { GIT_INDEX_FILE: file }), file);
  });
}

/** Works without writing to the repository, which an agent's sandbox may forbid. New objects are gone afterwards. */
export function readOnly<Result>(repository: Repository, work: (view: Repository) => Promise<Result>): Promise<Result> {
  // The variable is a list, and quotes keep a colon in the path from splitting it.
  const objects = JSON.stringify(join(repository.commonDir, 'objects'));
  return withTemporaryFolder((folder) =>
    work(withEnv(repository, { GIT_OBJECT_DIRECTORY: folder, GIT_ALTERNATE_OBJECT_DIRECTORIES: objects })),
  );
}
