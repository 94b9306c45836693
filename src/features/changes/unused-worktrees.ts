import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { roleIds } from '../../config/project.ts';
import { worktreeOf } from '../../config/schema/git.ts';
import { resolve } from '../../git/repository.ts';
import { baselineOf, editedSubmodules, openWorktree, removeWorktree } from '../../git/worktree.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';
import { removeSpareWorktree, spareNameOf } from '../worktrees/index.ts';
import { repositoryOf } from './project.ts';
import { putAside } from './task-branches.ts';
import { removeTryWorktree } from './try-worktree.ts';

const DAY_MS = 86_400_000;
/** A role that is out of the config for a day or two should not have to install everything again. */
const UNUSED_MS = 7 * DAY_MS;

/** At the start and then daily, removes the worktrees that are no role's and have long been unused. Their work is saved. */
export function removeUnusedWorktrees(): Duty {
  let due = 0;
  return (team, { project, now }) => {
    if (now < due) return;
    due = now + DAY_MS;
    const folder = worktreeOf(project.root, '');
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => !roleIds(project).includes(name)) : [];
    for (const name of names) {
      team.inBackground(`remove the worktree ${name}`, () => team.withGitLock(() => removeIfUnused(team, name)));
    }
  };
}

async function removeIfUnused(team: LiveTeam, name: string): Promise<void> {
  const { project } = team.store.getState();
  const main = await repositoryOf(project);
  const worktree = await openWorktree(main, worktreeOf(project.root, name)).catch(() => null);
  const index = worktree && statSync(join(worktree.gitDir, 'index'), { throwIfNoEntry: false });
  if (!worktree || !index || Date.now() < index.mtimeMs + UNUSED_MS || roleIds(project).includes(name)) return;
  const spare = spareNameOf(name);
  // Commits or submodule edits that somebody made there by hand may exist nowhere else.
  const isAsWeLeftIt = (await baselineOf(worktree))?.commit === (await resolve(worktree, 'HEAD'));
  if (!isAsWeLeftIt || (await editedSubmodules(worktree)).length > 0) return;
  if (spare?.startsWith('try-')) return removeTryWorktree(project, main, spare);
  if (spare) return removeSpareWorktree(project, spare);
  await putAside(team, worktree, name);
  await removeWorktree(main, worktree);
}
