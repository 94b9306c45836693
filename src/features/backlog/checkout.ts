import { join, posix, relative } from 'node:path';
import type { Project } from '../../config/project.ts';
import { snapshot } from '../../git/checkpoint.ts';
import { listed } from '../../git/files.ts';
import {
  allExist,
  currentBranch,
  dirtyPaths,
  type Repository,
  requireNoOperation,
  resolve,
} from '../../git/repository.ts';
import { type Change, changedFiles, type FileChange } from '../../git/trees.ts';
import { UserError } from '../../support/errors.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { projectPath, repositoryOf } from '../changes/index.ts';
import type { BacklogHistory } from './history.ts';
import { PROGRESS_FILE, SETUP_SCRIPT } from './list/file.ts';

/** The person's checkout, as a run sees it. Paths are relative to its top. */
export interface Checkout {
  repository: Repository;
  branch: string;
  head: string;
  /** The list and the progress file, where they are inside it. */
  ownFiles: string[];
  /** The backlog's own files and the config, which are never part of an item's change. */
  ours: string[];
  script: string;
}

/** Opens the checkout, or says why nothing can be committed there. */
export async function openCheckout(project: Project, run: { file: string; branch?: string }): Promise<Checkout> {
  const repository = await repositoryOf(project);
  requireNoOperation(repository);
  const [branch, head] = await Promise.all([currentBranch(repository), resolve(repository, 'HEAD')]);
  if (!branch) throw new UserError('HEAD is detached, so items would be committed on no branch. Switch to one first.');
  if (run.branch && run.branch !== branch)
    throw new UserError(`The run began on ${run.branch}, and the checkout is now on ${branch}.`);
  if (!head) throw new UserError(`${branch} has no commit yet. Make one first: git commit --allow-empty -m Start`);
  const fromTop = (path: string): string => posix.join(repository.prefix, path);
  const ownFiles = [run.file, PROGRESS_FILE].map(fromTop).filter((path) => !path.startsWith('../'));
  return {
    repository,
    branch,
    head,
    ownFiles,
    ours: [...ownFiles, fromTop(CONFIG_FILE)],
    script: fromTop(SETUP_SCRIPT),
  };
}

/** The files of a change that count as an item's. */
export async function itemFiles({ repository, ours }: Checkout, change: Change): Promise<FileChange[]> {
  return (await changedFiles(repository, change)).filter(({ path }) => !ours.includes(path));
}

/** The paths that hold uncommitted work of the person's. What `setup` left behind is none. */
export async function personsEdits(checkout: Checkout, { prepared }: BacklogHistory): Promise<string[]> {
  const { repository, ours } = checkout;
  const dirty = (await dirtyPaths(repository)).filter((path) => !ours.includes(path));
  if (dirty.length === 0 || !prepared || !(await allExist(repository, [prepared]))) return dirty;
  const since = pathsOf(await changedFiles(repository, { from: prepared, to: await snapshot(repository) }));
  return dirty.filter((path) => since.has(path));
}

export async function requireClean(checkout: Checkout, backlog: BacklogHistory): Promise<void> {
  const { repository, script } = checkout;
  // The script that `init` wrote is ours until it is committed.
  const isOurs = !(await resolve(repository, `HEAD:${script}`));
  const edits = (await personsEdits(checkout, backlog)).filter((path) => !(isOurs && path === script));
  if (edits.length === 0) return;
  const names = listed(edits.map((path) => projectPath(repository, path)));
  throw new UserError(`A run needs a clean checkout. Commit, stash or ignore these first: ${names}`);
}

export function pathsOf(files: FileChange[]): Set<string> {
  return new Set(files.map(({ path }) => path));
}

/** Where a run keeps its copy of a file. Every worktree reaches it under the same relative path. */
export function copyOf({ workspace, root }: Project, name: string): { path: string; shown: string } {
  const path = join(workspace.logs, 'backlog', name);
  return { path, shown: relative(root, path) };
}
