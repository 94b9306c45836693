import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Project, Role } from '../../../config/project.ts';
import type { Config } from '../../../config/schema/config.ts';
import { folderOf } from '../../../config/schema/git.ts';
import { git } from '../../../git/run.ts';
import { UserError } from '../../../support/errors.ts';
import { prepareLogs, workspaceAt } from '../../../tickets/workspace.ts';
import type { RoleSettings, Settings } from '../contract.ts';

/**
 * Lays out on a host what stands for the person's checkout: a repository with the commits that were sent, whose only
 * files are those that `copy` names and the tickets. The code that prepares and checks worktrees runs on it unchanged.
 */
export async function openHostProject({
  name,
  prefix,
  workspace: path,
  objectFormat,
  config,
  roles,
}: Settings): Promise<Project> {
  mkdirSync(join('checkout', name, prefix), { recursive: true });
  const top = realpathSync(join('checkout', name));
  if (!existsSync(join(top, '.git', 'HEAD')))
    await git({ top }, ['init', '--quiet', '--template=', `--object-format=${objectFormat}`]);
  const root = join(top, prefix);
  const workspace = workspaceAt(join(root, path));
  for (const folder of [workspace.tasks, join(workspace.root, 'team_workspace')])
    mkdirSync(folder, { recursive: true });
  prepareLogs(workspace);
  // The rest of the config is read only on the person's machine.
  const known = { ...config, isolation: 'worktree', copy: [], agents: {} } as Partial<Config> as Config;
  return { root, name, workspace, config: known, features: [], roles: roles.map((role) => placed(root, role)) };
}

export function placed(root: string, role: RoleSettings): Role {
  const folder = folderOf(root, { isolation: 'worktree' }, role.id);
  return { ...role, folder, worktreeFolder: folder };
}

export function roleOn({ roles }: Project, id: string): Role {
  const role = roles.find((it) => it.id === id);
  if (!role) throw new UserError(`${id} no longer runs on this host.`);
  return role;
}
