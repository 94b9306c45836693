import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { replaceFiles } from '../../src/git/checkout.ts';
import { checkpoint } from '../../src/git/checkpoint.ts';
import { openRepository } from '../../src/git/repository.ts';
import { planUndo } from '../../src/git/undo.ts';
import { scratch, writeFiles } from '../support/scratch.ts';

/** The person's own git, which reads no configuration but the repository's. */
export function gitIn(folder: string, more: object = {}) {
  const env = {
    ...more,
    PATH: process.env.PATH,
    HOME: '/nonexistent',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_OPTIONAL_LOCKS: '0',
  };
  const identity = ['-c', 'user.name=Person', '-c', 'user.email=person@example.com'];
  return (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
}

/** Makes a folder a repository, with whatever it holds as the first commit. */
export function initRepository(folder: string, { commit = true } = {}) {
  const git = gitIn(folder);
  git('init', '-q', '-b', 'main', '--template=');
  if (commit) {
    git('add', '-A');
    git('commit', '-qm', 'First', '--allow-empty');
  }
  return git;
}

/** `git clean` beside a running server, which may write a log again before git has removed its folder. */
export function clean(git: ReturnType<typeof gitIn>, ...args: string[]) {
  try {
    git('clean', ...args);
  } catch (error) {
    if (!/^(?:warning: failed to remove .*: Directory not empty\n)+$/.test(error.stderr)) throw error;
  }
}

/** Every file below a folder but git's own, with its mode and bytes. */
export function filesIn(top: string, folder = ''): Record<string, string> {
  const entries = readdirSync(join(top, folder)).flatMap((name) => {
    const path = join(folder, name);
    const stats = lstatSync(join(top, path));
    if (name === '.git') return [];
    if (stats.isDirectory()) return Object.entries(filesIn(top, path));
    const content = stats.isSymbolicLink() ? readlinkSync(join(top, path)) : readFileSync(join(top, path), 'latin1');
    return [[path, `${stats.mode.toString(8)} ${content}`]];
  });
  return Object.fromEntries(entries);
}

/** The index, HEAD, branches, stash and their logs, byte for byte. */
export function gitStateOf(top: string) {
  const ours = /^(?:objects|agentteam|refs\/agentteam)\//;
  return Object.fromEntries(Object.entries(filesIn(join(top, '.git'))).filter(([path]) => !ours.test(path)));
}

/** A scratch repository with `ai_team` excluded, and an empty HOME, so git knows no identity. */
export async function makeRepository(files: Record<string, string | Uint8Array> = {}, options = { commit: true }) {
  const home = scratch();
  for (const name of ['HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, home);
  for (const name of Object.keys(process.env)) if (/^(?:GIT_|EMAIL$)/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const top = scratch(files);
  const git = initRepository(top, options);
  const repository = await openRepository(top, [join(top, 'ai_team')]);
  return {
    top,
    git,
    repository,
    write: (more: Record<string, string | Uint8Array>) => writeFiles(top, more),
    read: (path: string) => readFileSync(join(top, path), 'utf8'),
    state: () => ({ files: filesIn(top), git: gitStateOf(top) }),
    /** Runs edits between two checkpoints. */
    async task(edit: () => unknown) {
      const from = await checkpoint(repository, 'before');
      edit();
      return { from, to: await checkpoint(repository, 'after') };
    },
    undo: async (...changes: { from: string; to: string }[]) =>
      replaceFiles(repository, await planUndo(repository, changes), 'undo'),
  };
}

/** Twenty numbered lines, some of them replaced. */
export function lines(edits: Record<number, string> = {}) {
  return Array.from({ length: 20 }, (_, index) => `${edits[index] ?? `line ${index}`}\n`).join('');
}

export function writeHook(top: string, name: string, script: string) {
  writeFiles(top, { [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(top, '.git/hooks', name), 0o755);
}
