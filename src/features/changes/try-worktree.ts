import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../config/project.ts';
import { snapshot } from '../../git/checkpoint.ts';
import { dirtyPaths, type Repository, resolve } from '../../git/repository.ts';
import { changedFiles } from '../../git/trees.ts';
import { baselineOf, openWorktree } from '../../git/worktree.ts';
import { UserError } from '../../support/errors.ts';
import { withFileLock } from '../../support/with-file-lock.ts';
import { removeSpareWorktree, spareWorktreeOf } from '../worktrees/index.ts';
import { refName } from './project.ts';

export function tryName(change: string): string {
  return `try-${/\d{8}-\d+/.exec(change)?.[0] ?? change}`;
}

/** Held for as long as the person is in a change's worktree. */
export function tryLock(main: Repository, change: string): string {
  return join(main.commonDir, `agentteam-${refName(main, tryName(change))}.lock`);
}

/** The uncommitted files, but for those that `setup` left as they are. */
export async function editsIn(worktree: Repository): Promise<string[]> {
  const [dirty, baseline] = [await dirtyPaths(worktree), await baselineOf(worktree)];
  if (!baseline || dirty.length === 0) return dirty;
  const touched = await changedFiles(worktree, { from: baseline.files, to: await snapshot(worktree) });
  return dirty.filter((path) => touched.some((file) => file.path === path));
}

/** Whether HEAD has moved since `try` last looked, as when it was killed before it could. */
async function hasNewCommits(worktree: Repository): Promise<boolean> {
  const baseline = await baselineOf(worktree);
  return baseline !== null && baseline.commit !== (await resolve(worktree, 'HEAD'));
}

/** Removes the worktree in which a change was tried, unless it is in use, or has edits or commits that are nowhere else. */
export async function removeTryWorktree(project: Project, main: Repository, change: string): Promise<void> {
  const top = spareWorktreeOf(project, tryName(change));
  if (!existsSync(top)) return;
  const inUse = (): never => {
    throw new UserError(`${top} is in use.`);
  };
  const lock = tryLock(main, change);
  await withFileLock(lock, inUse, async () => {
    const worktree = await openWorktree(main, top);
    if ((await editsIn(worktree)).length > 0 || (await hasNewCommits(worktree))) return;
    await removeSpareWorktree(project, tryName(change));
    rmSync(lock, { force: true });
  }).catch((error) => {
    if (!(error instanceof UserError)) throw error;
  });
}
