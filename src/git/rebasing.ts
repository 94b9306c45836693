import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Repository } from './repository.ts';
import { git } from './run.ts';

/** Where git notes the branches that a rebase will move when it ends or is aborted. */
const REBASE_FILES = ['rebase-merge/head-name', 'rebase-merge/update-refs', 'rebase-apply/head-name'];

/**
 * The checkout in which a branch is being rebased or bisected. HEAD is detached meanwhile, so no git command names
 * the branch, yet `git rebase --abort` would take back any commit that it had gained.
 */
export async function rebasedAt(repository: Repository, branch: string): Promise<string | null> {
  const isAt = (gitDir: string): boolean =>
    REBASE_FILES.some((file) => linesOf(join(gitDir, file)).includes(`refs/heads/${branch}`)) ||
    linesOf(join(gitDir, 'BISECT_START')).includes(branch);
  if (isAt(repository.gitDir)) return repository.top;
  if (isAt(repository.commonDir)) {
    const [main = ''] = (await git(repository, ['worktree', 'list', '--porcelain', '-z'])).split('\0');
    return main.replace(/^worktree /, '');
  }
  const folder = join(repository.commonDir, 'worktrees');
  const linked = (existsSync(folder) ? readdirSync(folder) : []).map((name) => join(folder, name)).find(isAt);
  return linked ? dirname(resolve(linked, linesOf(join(linked, 'gitdir'))[0] ?? '')) : null;
}

/** Git may remove these files at any moment. */
function linesOf(file: string): string[] {
  try {
    return readFileSync(file, 'utf8').split('\n');
  } catch {
    return [];
  }
}
