import { lstat, readdir, rm, rmdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { fields, git } from '../../git/run.ts';
import { hasCode } from '../../support/errors.ts';
import { matcherFor } from '../../support/globs.ts';

/** Paths from a worktree's top, each with what tells whether it has been written to since. A folder comes before its files. */
export type Stamps = Map<string, string>;

const FOLDER = 'folder';
/** It holds the person's answers to an agent's permission dialogs. */
const ALWAYS_KEPT = ['**/.claude/settings.local.json'];

/** All in a worktree that git does not track, ignored or not, apart from the workspace and what `keep` covers. */
export async function untrackedFiles(worktree: Repository, keep: string[]): Promise<Stamps> {
  const matches = matcherFor([...ALWAYS_KEPT, ...keep]);
  const isKept = (path: string): boolean =>
    worktree.excluded.includes(path) || matches(worktree.prefix ? posix.relative(worktree.prefix, path) : path);
  const stamps: Stamps = new Map();
  const visit = async (path: string): Promise<void> => {
    if (isKept(path)) return;
    const file = join(worktree.top, path);
    // A process that is ending may still delete its files, and a folder may be another user's.
    const stats = await lstat(file).catch(() => null);
    if (!stats) return;
    stamps.set(path, stats.isDirectory() ? FOLDER : `${stats.size} ${stats.mtimeMs}`);
    const names = stats.isDirectory() ? await readdir(file).catch(() => []) : [];
    await Promise.all(names.map((name) => visit(`${path}/${name}`)));
  };
  const tops = fields(await git(worktree, ['ls-files', '-z', '--others', '--directory']));
  for (const path of tops) await visit(path.replace(/\/$/, ''));
  return stamps;
}

/** Removes files, and the folders that this leaves empty. It follows no link. */
export async function removeFiles(worktree: Repository, stamps: Stamps): Promise<void> {
  for (const [path, stamp] of [...stamps].reverse()) {
    const file = join(worktree.top, path);
    try {
      await (stamp === FOLDER ? rmdir(file) : rm(file));
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTEMPTY')) throw error;
    }
  }
}

export function filterStamps(stamps: Stamps, wanted: (path: string, stamp: string) => boolean): Stamps {
  return new Map([...stamps].filter(([path, stamp]) => wanted(path, stamp)));
}
