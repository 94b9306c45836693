import { existsSync } from 'node:fs';
import { basename, join, posix, relative } from 'node:path';
import type { Entry } from '../../board/entry.ts';
import type { Project } from '../../config/project.ts';
import type { Repository } from '../../git/repository.ts';
import { copiedInto } from '../worktrees/index.ts';

export { repositoryOf } from '../../team/repository.ts';

export function isInProject({ prefix }: Repository, path: string): boolean {
  return !prefix || path.startsWith(`${prefix}/`);
}

/** A path in the checkout, made relative to the project's root. */
export function projectPath({ prefix }: Repository, path: string): string {
  return posix.relative(`/${prefix}`, `/${path}`);
}

/**
 * A test for the files that `copy` brings. They may hold secrets, so they stay out of commits even if git stops
 * ignoring them.
 */
export function copiesIn({ root, config }: Project, repository: Repository): (path: string) => boolean {
  const wasCopied = copiedInto(repository);
  return (path) => {
    if (wasCopied(path)) return true;
    const own = projectPath(repository, path);
    return config.copy.some((copy) => !relative(copy, own).startsWith('..')) && existsSync(join(root, own));
  };
}

/** An id as part of a ref's name. Two projects in one repository number their tickets alike, so each adds its place. */
export function refName({ gitDir, commonDir, prefix }: Repository, id: string): string {
  const place = [gitDir === commonDir ? '' : basename(gitDir), prefix];
  return [...place, id]
    .filter(Boolean)
    .join('-')
    .replace(/[^\p{L}\p{N}_-]+/gu, '-');
}

export function threadBranch(repository: Repository, thread: string): string {
  return `agentteam/${refName(repository, thread)}`;
}

export const UNDOS = 'refs/agentteam/undos';

/** Holds a ticket's last undo. */
export function undoRef(repository: Repository, ticket: string): string {
  return `${UNDOS}/${refName(repository, ticket)}`;
}

/** The end of a commit's message on a thread's branch. */
export function trailersOf({ id, thread }: Entry): string {
  return `Ticket: ${id}\nThread: ${thread}`;
}
