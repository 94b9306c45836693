import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { tryStat, withFolders } from './file-details.ts';
import { onDisk } from './files.ts';
import type { Repository } from './repository.ts';
import { fields, git } from './run.ts';

/** Works in a worktree that holds one commit and nothing else, and removes it afterwards. */
export async function withScratchWorktree<Result>(
  repository: Repository,
  top: string,
  commit: string,
  work: (top: string) => Promise<Result>,
): Promise<Result> {
  // A server that died may have left one.
  await rm(top, { recursive: true, force: true });
  await git(repository, ['worktree', 'add', '--force', '--force', '--quiet', '--detach', top, commit]);
  try {
    return await work(top);
  } finally {
    await git(repository, ['worktree', 'remove', '--force', '--force', top]).catch(() => {});
  }
}

/** Links paths of the checkout, such as `node_modules`, and its submodules into a folder that holds a tree's files. */
export async function linkInto(repository: Repository, folder: string, tree: string, paths: string[]): Promise<void> {
  const { top } = repository;
  const folders = fields(await git(repository, ['ls-tree', '-r', '-d', '-z', tree]));
  const submodules = folders.flatMap((line) => /^160000 [^\t]*\t(.*)$/s.exec(line)?.[1] ?? []);
  for (const path of [...paths, ...submodules]) {
    const stats = onDisk(top, path);
    if (!stats) continue;
    // A folder stays a folder, or a rule such as `node_modules/` would not match it.
    const sources = stats.isDirectory() ? readdirSync(join(top, path)).map((name) => join(path, name)) : [path];
    for (const source of sources) {
      const link = join(folder, source);
      if (withFolders(dirname(source)).some((above) => onDisk(folder, above)?.isDirectory() === false)) continue;
      mkdirSync(dirname(link), { recursive: true });
      if (!tryStat(link)) symlinkSync(join(top, source), link);
    }
  }
}
