import { join, posix, relative } from 'node:path';
import type { Project } from '../../config/project.ts';
import { keepTree, snapshot } from '../../git/checkpoint.ts';
import { asOurselves, commitTree } from '../../git/commits.ts';
import { listed } from '../../git/files.ts';
import {
  allExist,
  currentBranch,
  dirtyPaths,
  type Repository,
  requireNoOperation,
  resolve,
} from '../../git/repository.ts';
import { roleCommits } from '../../git/role-commits.ts';
import { git } from '../../git/run.ts';
import { type Change, changedFiles, type FileChange, overlay } from '../../git/trees.ts';
import { planPartly } from '../../git/undo.ts';
import { UserError } from '../../support/errors.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { isInProject, projectPath, repositoryOf } from '../changes/index.ts';
import type { Attempt, BacklogHistory } from './history.ts';
import { PROGRESS_FILE, SETUP_SCRIPT } from './list/file.ts';

/** The person's checkout, as a run sees it. Paths are relative to its top. */
export interface Checkout {
  repository: Repository;
  branch: string;
  head: string;
  list: string;
  progress: string;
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
  const [list, progress] = [fromTop(run.file), fromTop(PROGRESS_FILE)];
  const ownFiles = [list, progress].filter((path) => !path.startsWith('../'));
  return {
    repository,
    branch,
    head,
    list,
    progress,
    ownFiles,
    ours: [...ownFiles, fromTop(CONFIG_FILE)],
    script: fromTop(SETUP_SCRIPT),
  };
}

/** The files of a change that count as an item's. */
export async function itemFiles({ repository, ours }: Checkout, change: Change): Promise<FileChange[]> {
  return (await changedFiles(repository, change)).filter(({ path }) => !ours.includes(path));
}

/** One commit with an item's work on top of a commit or tree. Undefined if there is no work. */
export async function keepWork(
  repository: Repository,
  { id, title }: Attempt,
  base: string,
  files: FileChange[],
): Promise<string | undefined> {
  if (files.length === 0) return undefined;
  const parent =
    (await git(repository, ['cat-file', '-t', base])) === 'commit'
      ? base
      : await commitTree(asOurselves(repository), base, [], `Before ${id}`);
  return keepTree(repository, await overlay(repository, base, files), `${title} (${id})`, parent);
}

/** HEAD, or its tree less the commits that roles have made in the checkout since an item began. */
export async function withoutRoleCommits({ repository, head }: Checkout, attempt: Attempt): Promise<string> {
  const commits = await roleCommits(repository, attempt.head, head);
  return commits.length > 0 ? (await planPartly(repository, commits, head)).to : head;
}

/** The files that `setup` made or changed, by path. */
export async function leftBySetup(
  repository: Repository,
  { prepared }: BacklogHistory,
): Promise<Map<string, FileChange>> {
  if (!prepared || !(await allExist(repository, [prepared]))) return new Map();
  // An older release's checkpoint has no parent.
  const from = (await resolve(repository, `${prepared}^`)) ?? 'HEAD';
  return new Map((await changedFiles(repository, { from, to: prepared })).map((file) => [file.path, file]));
}

/** Whether an item may write over what `setup` left. An edit to any other file may be one that the person made meanwhile. */
export function isDisposable({ path, status }: FileChange): boolean {
  return status === 'added' || /[.-]lock(?:b|\.json|\.yaml)?$|\.sum$/.test(path);
}

/** The paths that hold uncommitted work of the person's. What `setup` left behind is none, as far as it `counts`. */
export async function personsEdits(
  checkout: Checkout,
  backlog: BacklogHistory,
  counts: (leftover: FileChange) => boolean = () => true,
): Promise<string[]> {
  const { repository, ours } = checkout;
  const dirty = (await dirtyPaths(repository)).filter((path) => !ours.includes(path));
  const leftovers = dirty.length > 0 ? await leftBySetup(repository, backlog) : null;
  if (!leftovers?.size) return dirty;
  const files = await changedFiles(repository, { from: 'HEAD', to: await snapshot(repository) });
  const untouched = pathsOf(
    files.filter((file) => leftovers.get(file.path)?.to.object === file.to.object && counts(file)),
  );
  return dirty.filter((path) => !untouched.has(path));
}

/** The same within the project, with paths from its root. The script that `init` wrote is ours until it is committed. */
export async function uncommittedWork(checkout: Checkout, backlog: BacklogHistory): Promise<string | null> {
  const { repository, script } = checkout;
  const isOurs = !(await resolve(repository, `HEAD:${script}`));
  const edits = (await personsEdits(checkout, backlog)).filter(
    (path) => isInProject(repository, path) && !(isOurs && path === script),
  );
  return edits.length > 0 ? named(checkout, edits) : null;
}

/** Paths for a message. */
export function named({ repository }: Checkout, paths: string[]): string {
  return listed([...new Set(paths)].map((path) => projectPath(repository, path)));
}

export function pathsOf(files: FileChange[]): Set<string> {
  return new Set(files.map(({ path }) => path));
}

/** Where a run keeps its copy of a file. Every worktree reaches it under the same relative path. */
export function copyOf({ workspace, root }: Project, name: string): { path: string; shown: string } {
  const path = join(workspace.logs, 'backlog', name);
  return { path, shown: relative(root, path) };
}
