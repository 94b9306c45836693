import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../support/errors.ts';
import type { Repository } from './repository.ts';
import { git, runGit } from './run.ts';
import type { FileChange } from './trees.ts';

/** Refuses to replace a file of which a filter keeps only a part, as one that strips a notebook's output does. */
export async function requireRecoverable(repository: Repository, files: FileChange[]): Promise<void> {
  const replaced = new Map(files.filter(({ from }) => from.mode.startsWith('100')).map((file) => [file.path, file]));
  const input = [...replaced.keys()].map((path) => `${path}\0`).join('');
  const answers = await git(repository, ['check-attr', '-z', '--stdin', 'filter'], { input });
  for (const [, path = '', filter] of answers.matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)) {
    const file = replaced.get(path);
    // LFS keeps the whole file, which may be too large to compare.
    if (!file || filter === 'unspecified' || filter === 'unset' || filter === 'lfs') continue;
    const restore = ['cat-file', '--filters', `--path=${path}`, file.from.object];
    const { output } = await runGit(repository, restore, { encoding: 'latin1' });
    if (output !== readFileSync(join(repository.top, path), 'latin1')) {
      throw new UserError(
        `Nothing was changed, because the git filter "${filter}" keeps part of ${path} out of every checkpoint, and that part would be lost.`,
      );
    }
  }
}
