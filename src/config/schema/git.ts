import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, normalize, relative } from 'node:path';
import * as z from 'zod';
import { strings } from './values.ts';

const insideProject = (path: string): boolean => !isAbsolute(path) && !/^\.\.?(?:\/?$|\/)/.test(normalize(path));

/** The top-level keys about git. */
export const gitKeys = {
  isolation: z
    .enum(['shared', 'worktree'])
    .default('shared')
    .describe('Where roles work: in your checkout, or in a git worktree each with a branch for each thread'),
  setup: strings
    .default([])
    .describe('Commands that prepare a worktree, such as `npm ci`. They run again when a lockfile differs'),
  copy: strings
    .refine((paths) => paths.every(insideProject), 'name files or folders inside the project, such as .env')
    .default([])
    .describe('Ignored files, folders or globs to copy from your checkout into each worktree, such as `.env*`'),
  keep: strings
    .refine((globs) => globs.every(Boolean), 'name files, folders or globs, such as target')
    .default([])
    .describe("Globs of caches that stay in a worktree when one change's leftovers are removed, such as `target`"),
};

/** The keys about git that a role or a step takes. */
export const roleGitKeys = {
  owns: strings
    .refine((globs) => globs.every(Boolean), 'write [] for a role that changes nothing')
    .optional()
    .describe('Globs of the files that it may change; `[]` for none. Without it, any file'),
};

/** Where a role's agent works. */
export function folderOf(root: string, config: { isolation: 'shared' | 'worktree' }, role: string): string {
  if (config.isolation === 'shared') return root;
  return join(worktreeOf(root, role), relative(checkoutAbove(root) ?? root, root));
}

/** Ask this of a role as it is played now: `do` takes one into its worktree even with `isolation: shared`. */
export function inWorktree(project: { root: string }, role: { folder: string }): boolean {
  return role.folder !== project.root;
}

/** The folder from which a role is told the way to a ticket. A worktree links to the workspace under the same path. */
export function ticketsSeenFrom(
  project: { root: string; workspace: { root: string } },
  role: { folder: string },
): string {
  return project.workspace.root.startsWith(`${project.root}/`) ? project.root : role.folder;
}

/** Outside the project, where its test runner does not find a second copy and `git clean` cannot reach. */
export function worktreeOf(root: string, role: string): string {
  const project = `${basename(root)}-${createHash('sha256').update(root).digest('hex').slice(0, 8)}`;
  return join(dataFolder(), 'worktrees', project, role);
}

export function dataFolder(): string {
  return join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'agentteam');
}

function checkoutAbove(folder: string): string | null {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? null : checkoutAbove(dirname(folder));
}
