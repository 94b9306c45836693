import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import picomatch from 'picomatch';
import { openRepository, resolve } from '../../git/repository.ts';
import { fields, git } from '../../git/run.ts';
import { decode } from '../../support/text.ts';
import { type Commands, commandsFor, type ProjectFiles } from './toolchains.ts';

/** `git`: it is a repository with a commit, so it can have worktrees. `deploys`: it shows a way to be deployed. */
export type Condition = 'git' | 'deploys';

/** How to prepare a worktree of a project, and to check it. */
export interface Recipe extends Commands {
  copy: string[];
}

export interface Survey {
  conditions: Condition[];
  /** The likeliest first. There is always one. */
  recipes: [Recipe, ...Recipe[]];
}

const isDeployFile = picomatch(
  [
    '{fly,netlify,wrangler,railway,samconfig}.toml',
    '{vercel,wrangler,railway,firebase,cdk}.json{,c}',
    '{app,render,serverless,skaffold}.{yml,yaml}',
    '{Procfile,Capfile,k8s,kubernetes,helm,terraform}',
    '{,bin/,scripts/,config/}deploy{,.*}',
    '.github/workflows/*deploy*',
  ],
  { dot: true },
);

/** Reads from a project's files what a config for it should say. It runs none of the project's commands. */
export async function survey(root: string): Promise<Survey> {
  const committed = await committedNames(root);
  // A worktree has only what is committed, so a lockfile that git ignores is of no use.
  const names = committed ?? readdirSync(root);
  const files: ProjectFiles = {
    has: (name) => names.includes(name),
    text: (name) => (names.includes(name) ? textOf(join(root, name)) : ''),
  };
  const copy = committed ? await envGlobs(root) : [];
  const [first, ...rest] = (await commandsFor(files)).map((commands) => ({ ...commands, copy }));
  return {
    conditions: [...(committed ? ['git' as const] : []), ...(deploys(root, files) ? ['deploys' as const] : [])],
    recipes: [first ?? { setup: [], keep: [], copy }, ...rest],
  };
}

/** The names in a folder as of the last commit. Null if there is none, or no repository. */
async function committedNames(root: string): Promise<string[] | null> {
  const repository = await openRepository(root).catch(() => null);
  if (!repository || !(await resolve(repository, 'HEAD'))) return null;
  const names = fields(await git({ top: root }, ['ls-tree', '-z', '--name-only', 'HEAD']));
  // A folder of which nothing is committed is no part of the repository around it.
  return names.length > 0 || !repository.prefix ? names : null;
}

async function envGlobs(root: string): Promise<string[]> {
  const ignored = await git({ top: root }, [
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  ]);
  const files = fields(ignored).filter((path) => !path.endsWith('/') && /^\.env(?:\.|$)/.test(basename(path)));
  if (files.length === 0) return [];
  return [files.some((path) => path.includes('/')) ? '**/.env*' : '.env*'];
}

function deploys(root: string, files: ProjectFiles): boolean {
  const paths = ['', 'bin/', 'scripts/', 'config/', '.github/workflows/'].flatMap((folder) =>
    namesIn(join(root, folder)).map((name) => folder + name),
  );
  return (
    paths.some((path) => isDeployFile(path)) ||
    /"deploy(?::[\w-]+)?"\s*:/.test(files.text('package.json')) ||
    /^deploy *:/m.test(files.text('Makefile'))
  );
}

function namesIn(folder: string): string[] {
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
}

function textOf(file: string): string {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? decode(readFileSync(file)) : '';
}
