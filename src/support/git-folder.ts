import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The git folder of the checkout whose top this is, found without running git. Null for any other folder. */
export function gitFolderOf(top: string): string | null {
  const path = join(top, '.git');
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // In a linked worktree or a submodule, `.git` is a file that names the folder.
    const folder = stats?.isFile() ? resolve(top, readFileSync(path, 'utf8').replace('gitdir:', '').trim()) : path;
    return stats && existsSync(join(folder, 'HEAD')) ? folder : null;
  } catch {
    // A sandbox may hide it.
    return null;
  }
}
