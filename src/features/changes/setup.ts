import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Project, Role } from '../../config/project.ts';
import { worktreeOf } from '../../config/schema/git.ts';
import type { Repository } from '../../git/repository.ts';
import { baselineOf, ensureWorktree, markBaseline, openWorktree } from '../../git/worktree.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';
import { isLinked, linkWorkspace } from './link.ts';
import { repositoryOf } from './project.ts';
import { catchUpWithPerson, putAside } from './task-branches.ts';

/** Creates a role's worktree. `copy` and `setup` run for a new one, and again when they have changed. */
export async function prepareWorktree(team: LiveTeam, role: Role): Promise<void> {
  const { project } = team.store.getState();
  const { isolation, copy, setup } = project.config;
  if (isolation !== 'worktree') return;
  const worktree = await team
    .withGitLock(() => create(project, role))
    .catch((error) => {
      throw new UserError(`${messageOf(error)} To work without worktrees, set \`isolation: shared\``);
    });
  const marker = join(worktree.gitDir, 'agentteam-setup');
  const wanted = JSON.stringify({ copy, setup });
  const done = existsSync(marker) ? readFileSync(marker, 'utf8') : null;
  // Old code is no reason to keep a role down.
  if (done !== null) await team.withGitLock(() => catchUpWithPerson(team, worktree, role.id)).catch(() => {});
  if (done === wanted) return;

  if (done !== null) await team.withGitLock(() => putAside(team, worktree, role.id));
  try {
    for (const path of copy.filter((it) => existsSync(join(project.root, it)))) {
      await cp(join(project.root, path), join(role.folder, path), { recursive: true, verbatimSymlinks: true });
    }
    await runSetup(team, project, role);
  } finally {
    // What they leave behind is no task's work, even if git does not ignore it.
    const baseline = await baselineOf(worktree);
    if (baseline) await markBaseline(worktree, baseline.branch, baseline.commit);
  }
  writeFileSync(marker, wanted);
}

async function create(project: Project, role: Role): Promise<Repository> {
  const main = await repositoryOf(project);
  if (!relative(project.workspace.root, project.root).startsWith('..')) {
    throw new UserError('Worktrees need a `workspace` that is a folder of its own.');
  }
  const worktree = await ensureWorktree(main, worktreeOf(project.root, role.id));
  for (const folder of [role.folder, join(project.workspace.root, 'team_workspace')])
    mkdirSync(folder, { recursive: true });
  await linkWorkspace(worktree, main);
  return worktree;
}

async function runSetup(team: LiveTeam, { root, config, workspace }: Project, role: Role): Promise<void> {
  for (const [index, command] of config.setup.entries()) {
    const log = join(workspace.logs, 'setup', `${role.id}-${index + 1}.log`);
    const env = { ...role.env, AGENTTEAM_ROLE: role.id, AGENTTEAM_PROJECT: root };
    const { failure } = await team.runShell({ command, cwd: role.folder, env, log, timeout: config.limits.check });
    if (failure)
      throw new UserError(`The setup \`${command}\` failed: ${failure}. Its output is in ${relative(root, log)}`);
  }
}

/** Brings home what a role at rest has written into its worktree's own copy of the workspace. */
export const mendLinks: Duty = (team, { project, roles }) => {
  if (project.config.isolation !== 'worktree') return;
  for (const { id, folder } of project.roles) {
    const copy = join(folder, relative(project.root, project.workspace.root));
    const top = worktreeOf(project.root, id);
    const atRest = roles.some((view) => view.id === id && (view.state === 'idle' || view.state === 'exited'));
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
