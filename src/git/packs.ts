import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from './repository.ts';
import { git } from './run.ts';

/** Those of these objects that a repository has. */
export async function existing(repository: Repository, objects: string[]): Promise<string[]> {
  const input = objects.map((object) => `${object}\n`).join('');
  const answers = (await git(repository, ['cat-file', '--batch-check'], { input })).split('\n');
  return objects.filter((_, index) => !answers[index]?.endsWith(' missing'));
}

/** Works with a pack file of all that `commits` have and `known` lack. */
export async function withPack<Result>(
  repository: Repository,
  commits: string[],
  known: string[],
  work: (file: string) => Promise<Result>,
): Promise<Result> {
  // Git renames the pack into place, which it cannot do to another file system.
  const folder = await mkdtemp(join(repository.commonDir, 'agentteam-pack-'));
  try {
    const input = [...commits, ...known.map((commit) => `^${commit}`), ''].join('\n');
    const args = [
      '-c',
      'pack.packSizeLimit=0',
      'pack-objects',
      '-q',
      '--revs',
      '--delta-base-offset',
      join(folder, 'new'),
    ];
    return await work(join(folder, `new-${await git(repository, args, { input })}.pack`));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
