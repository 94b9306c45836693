import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import type { Repository } from '../../git/repository.ts';
import type { Stamps } from './untracked-files.ts';

// These files are in the worktree's own git folder, so they go when it does.

const COMMANDS_FILE = 'agentteam-setup';
const PREPARATION_FILE = 'agentteam-preparation.json';
/** Apart from the rest, as it lists all of node_modules and is seldom read. */
const OUTPUT_FILE = 'agentteam-setup-output.json';

/** What a worktree was last prepared with. */
export interface Preparation {
  /** The change whose leftovers it may hold. */
  change: string | null;
  /** The digest of the lockfiles with which `setup` last ran to its end. */
  dependencies: string | null;
  /** Files and folders from the person's checkout, as paths from its top. */
  copied: string[];
}

/** The values of `copy` and `setup` that last succeeded here, as text to compare. */
export function readCommands(worktree: Repository): string | null {
  return read(worktree, COMMANDS_FILE);
}

export function writeCommands(worktree: Repository, commands: string): void {
  writeFileSync(join(worktree.gitDir, COMMANDS_FILE), commands);
}

export function readPreparation(worktree: Repository): Preparation | null {
  return JSON.parse(read(worktree, PREPARATION_FILE) ?? 'null');
}

export function updatePreparation(worktree: Repository, news: Partial<Preparation>): void {
  const known = readPreparation(worktree) ?? { change: null, dependencies: null, copied: [] };
  writeFileSync(join(worktree.gitDir, PREPARATION_FILE), JSON.stringify({ ...known, ...news }));
}

/** The untracked files that `setup` made, as it left them. */
export function readSetupOutput(worktree: Repository): Stamps {
  return new Map(JSON.parse(read(worktree, OUTPUT_FILE) ?? '[]'));
}

export function writeSetupOutput(worktree: Repository, output: Stamps): void {
  writeFileSync(join(worktree.gitDir, OUTPUT_FILE), JSON.stringify([...output]));
}

/** A test for the paths that were copied into a worktree, or are inside a folder that was. */
export function copiedInto(worktree: Repository): (path: string) => boolean {
  const copied = new Set(readPreparation(worktree)?.copied);
  const isCopied = (path: string): boolean =>
    copied.has(path) || (path.includes('/') && isCopied(path.slice(0, path.lastIndexOf('/'))));
  return isCopied;
}

function read({ gitDir }: Repository, name: string): string | null {
  const file = join(gitDir, name);
  return existsSync(file) ? readFileSync(file, 'utf8') : null;
}
