import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { gitFolderOf } from '../support/git-folder.ts';

/**
 * The folder for what must outlive `git clean`, `stash`, `reset` and `switch`. In a checkout it is inside git's own
 * folder, which none of those touches and which moves with the project. Outside git it is the logs folder.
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

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
