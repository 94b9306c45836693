import { existsSync, lstatSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join, posix, relative } from 'node:path';
import picomatch from 'picomatch';
import type { Project } from '../../config/project.ts';
import { type Repository, scope } from '../../git/repository.ts';
import { fields, git } from '../../git/run.ts';
import { matcherFor } from '../../support/globs.ts';
import { readText } from '../../support/text.ts';

/** Lists ignored files that every worktree needs, in the syntax of .gitignore. Other tools read it too. */
const INCLUDE_FILE = '.worktreeinclude';
/** Installed packages are full of files with names such as `.env`. */
const PACKAGE_FOLDERS = ['node_modules', '.venv'];

/** What `copy` and `.worktreeinclude` name in the person's checkout, as paths from its top. */
export async function pathsToCopy({ root, config }: Project, main: Repository): Promise<string[]> {
  // A name such as `[id].env` is a path if there is such a file.
  const paths = config.copy.filter((path) => existsSync(join(root, path)));
  const globs = config.copy.filter((path) => !paths.includes(path));
  const found = await Promise.all([matchingGlobs(root, main, globs), included(main)]);
  const named = paths.map((path) => posix.join(main.prefix, path).replace(/\/$/, ''));
  return [...new Set([...named, ...found.flat()])];
}

/** Copies what differs in size or time, so that a large folder costs little the second time. */
export async function copyPaths(
  main: Repository,
  worktree: Repository,
  paths: string[],
  isSpared: (path: string) => boolean,
): Promise<void> {
  const differs = (source: string, target: string): boolean => {
    const [from, to] = [lstatSync(source), lstatSync(target, { throwIfNoEntry: false })];
    if (from.isDirectory() || !to) return true;
    if (isSpared(relative(worktree.top, target))) return false;
    return !from.isSymbolicLink() && (from.size !== to.size || Math.abs(from.mtimeMs - to.mtimeMs) > 1);
  };
  for (const path of paths) {
    const options = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter: differs };
    await cp(join(main.top, path), join(worktree.top, path), options);
  }
}

/** Only untracked files count: `.env*` must not bring the person's edits to a committed `.env.example`. */
async function matchingGlobs(root: string, main: Repository, globs: string[]): Promise<string[]> {
  const wanted = globs.map((glob) => picomatch.scan(glob)).filter(({ isGlob, negated }) => isGlob && !negated);
  if (wanted.length === 0) return [];
  const folders = wanted.map(({ base }) => `:(literal)${base || '.'}`);
  const excluded = main.excluded.map((path) => `:(top,exclude,literal)${path}`);
  const untracked = fields(await git({ top: root }, ['ls-files', '-z', '--others', '--', ...folders, ...excluded]));
  return untracked
    .filter(outsidePackages(globs.join('\n')))
    .filter(matcherFor(globs))
    .map((path) => posix.join(main.prefix, path));
}

async function included(main: Repository): Promise<string[]> {
  const file = join(main.top, INCLUDE_FILE);
  if (!existsSync(file)) return [];
  const listing = await git(main, [
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    `--exclude-from=${file}`,
    ...scope(main),
  ]);
  const matches = fields(listing).filter(outsidePackages(readText(file)));
  if (matches.length === 0) return [];
  const input = `${matches.join('\0')}\0`;
  return fields(await git(main, ['check-ignore', '-z', '--stdin'], { input, accept: [1] }));
}

/** Patterns reach into a folder of packages only if they name it. */
function outsidePackages(patterns: string): (path: string) => boolean {
  const closed = PACKAGE_FOLDERS.filter((folder) => !patterns.includes(folder));
  return (path) => !closed.some((folder) => `/${path}`.includes(`/${folder}/`));
}
