import { existsSync, mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Entry } from '../../board/entry.ts';
import { stepMarkOf } from '../../board/system.ts';
import type { Project, Role } from '../../config/project.ts';
import { inWorktree, worktreeOf } from '../../config/schema/git.ts';
import type { Repository } from '../../git/repository.ts';
import { ensureWorktree, openWorktree } from '../../git/worktree.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import type { Duty, LiveTeam, Preparation } from '../../team/live-team.ts';
import { OutOfReach } from '../../team/machine.ts';
import { isLinked, linkWorkspace, SetupError } from '../worktrees/index.ts';
import { taskBehind } from './attribution.ts';
import { GitHistory } from './history.ts';
import { stuckKey } from './holds.ts';
import { repositoryOf } from './project.ts';
import { catchUpWithPerson, putAside } from './task-branches.ts';

/** Creates a role's worktree. `copy` and `setup` run for a new one, and again when they have changed. */
export async function prepareWorktree(team: LiveTeam, role: Role): Promise<void> {
  const { project } = team.store.getState();
  if (!inWorktree(project, role)) return;
  const worktree = await team
    .withGitLock(() => create(project, role))
    .catch((error) => {
      if (project.config.isolation === 'shared') throw error;
      throw new UserError(`${messageOf(error)} To work without worktrees, set \`isolation: shared\``);
    });
  const { checkouts } = team.machineOf(role.host);
  await checkouts.fetch(role);
  const done = await checkouts.isSetUp(role);
  // If the worktree cannot be brought up to date, the role starts all the same.
  if (done !== 'never') await team.withGitLock(() => catchUpWithPerson(team, worktree, role.id)).catch(() => {});
  if (done === 'yes') return;
  if (done === 'outdated') await team.withGitLock(() => putAside(team, worktree, role.id));
  await checkouts.setUp(role);
}

/** Once a worktree is on a task's branch: removes another change's leftovers, and brings `setup` up to date. */
export const refreshWorktree: Preparation = async (team, { role }, entry) => {
  const state = team.store.getState();
  const task = inWorktree(state.project, role) && taskBehind(entry, role.id, state);
  if (!task) return true;
  const branch = state.history.of(GitHistory).branches.get(task.id)?.onto ?? null;
  try {
    // Plain tasks of a role with no pool may build on what the last one left, as they always could.
    const change = role.pool || stepMarkOf(task) ? branch : null;
    // A repair goes on where the role stopped, with whatever it has installed.
    await team.machineOf(role.host).checkouts.prepare(role, change, { resuming: Boolean(task.holder) });
    return true;
  } catch (error) {
    if (error instanceof OutOfReach) return false;
    if (error instanceof SetupError) {
      // The fault may be in the change's own lockfile, which only the role can mend.
      const text = `${role.id} starts ${task.ticket.seq} without its setup. ${error.message}`;
      team.tell({ key: `setup:${task.id}`, text, role: role.id, ticket: task.id });
      return true;
    }
    const text = `${role.id}'s worktree is not ready for ${task.ticket.seq}: ${messageOf(error)} Dismiss this to try again.`;
    team.tell({ key: `${stuckKey(entry)}${Date.now()}`, text, role: role.id, ticket: entry.id });
    return false;
  }
};

/** The commit at which the branch that a task goes onto began. */
export function baseOf({ history }: ProjectState, task: Entry): string | undefined {
  const { branches, firstOnto } = history.of(GitHistory);
  const onto = branches.get(task.id)?.onto;
  return branches.get(firstOnto.get(onto ?? '') ?? '')?.start;
}

async function create(project: Project, role: Role): Promise<Repository> {
  const main = await repositoryOf(project);
  if (!relative(project.workspace.root, project.root).startsWith('..')) {
    throw new UserError('Worktrees need a `workspace` that is a folder of its own.');
  }
  const worktree = await ensureWorktree(main, worktreeOf(project.root, role.id));
  for (const folder of [role.folder, join(project.workspace.root, 'team_workspace')])
    mkdirSync(folder, { recursive: true });
  // What a host sends must have no way into the workspace.
  if (!role.host) await linkWorkspace(worktree, main);
  return worktree;
}

/** Moves to the real workspace what a role at rest has written into its worktree's own copy. */
export const repairLinks: Duty = (team, { project, roles }) => {
  // `git clean` may have deleted it, and it is put back in a moment.
  if (!existsSync(project.workspace.root)) return;
  for (const { role } of team.runners.values()) {
    if (!inWorktree(project, role) || role.host) continue;
    const { id, folder } = role;
    const copy = join(folder, relative(project.root, project.workspace.root));
    const top = worktreeOf(project.root, id);
    const atRest = roles.some((view) => view.id === id && ['idle', 'exited', 'stopped'].includes(view.state));
    const hasCopy = copy.startsWith(`${top}/`) && existsSync(join(top, '.git'));
    if (!atRest || !hasCopy || isLinked(copy, project.workspace.root)) continue;
    team.inBackground(`link the workspace for ${id}`, () =>
      team.withGitLock(async () => {
        const main = await repositoryOf(project);
        await linkWorkspace(await openWorktree(main, top), main);
      }),
    );
  }
};
