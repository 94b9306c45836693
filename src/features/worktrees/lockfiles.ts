import { createHash } from 'node:crypto';
import picomatch from 'picomatch';
import type { Repository } from '../../git/repository.ts';
import { git } from '../../git/run.ts';

const LOCKFILES = [
  // Yarn, Bun, uv, Poetry, Pipenv, Cargo, Bundler, Composer, Mix and more.
  '*.lock',
  '*.lockb',
  '*.lockfile',
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'packages.lock.json',
  'pylock*.toml',
  'Package.resolved',
  'go.sum',
];
/** A project may have no lockfile, and a change may add a dependency here alone. */
const MANIFESTS = [
  'package.json',
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'requirements*.txt',
  'requirements/*.txt',
];

/** Stands for the dependencies that a worktree's commit asks for. It differs whenever they may. */
export async function dependenciesDigest(worktree: Repository): Promise<string> {
  const patterns = [...LOCKFILES, ...MANIFESTS].map((name) => `:(glob)**/${name}`);
  const listing = await git(worktree, ['ls-files', '--stage', '--', ...patterns, '.gitmodules']);
  return createHash('sha256').update(listing).digest('hex');
}

export const isLockfile: (path: string) => boolean = picomatch(LOCKFILES, { basename: true, dot: true });
