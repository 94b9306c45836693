import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';

/**
 * The folder for what must outlive `git clean`, `stash`, `reset` and `switch`. In a checkout it is inside git's own
 * folder, which none of those touches and which moves with the project. Elsewhere it is the logs folder.
 */
export function stateFolder({ root, logs }: { root: string; logs: string }): string {
  for (let top = root; ; top = dirname(top)) {
    const gitFolder = gitFolderOf(top);
    if (gitFolder) {
      const folder = join(gitFolder, 'agentteam', relative(top, root));
      return existsSync(folder) || isWritable(gitFolder) ? folder : logs;
    }
    if (dirname(top) === top) return logs;
  }
}

/** In a linked worktree or a submodule, `.git` is a file that names the folder. */
function gitFolderOf(top: string): string | null {
  const path = join(top, '.git');
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    const folder = stats?.isFile() ? resolve(top, readFileSync(path, 'utf8').replace('gitdir:', '').trim()) : path;
    return stats && existsSync(join(folder, 'HEAD')) ? folder : null;
  } catch {
    // A sandbox may hide it.
    return null;
  }
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
