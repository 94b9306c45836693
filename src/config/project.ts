import { basename, join, resolve } from 'node:path';
import { UserError } from '../support/errors.ts';
import { CONFIG_FILE } from '../support/project-root.ts';
import { suggest } from '../support/text.ts';
import { sameAddress } from '../tickets/address.ts';
import { type Workspace, workspaceAt } from '../tickets/workspace.ts';
import { portFor, portVariables } from './ports.ts';
import type { Permissions } from './schema/agents.ts';
import { type Config, type ConfigPart, configSchemaFor, type RoleConfig } from './schema/config.ts';
import { folderOf } from './schema/git.ts';
import { readSettings } from './settings.ts';

/** A role with the team's defaults filled in. */
export interface Role extends RoleConfig {
  id: string;
  agent: string;
  permissions: Permissions;
  /** Where its agent works. */
  folder: string;
  port: number;
  /** The pool that it belongs to, and its place there, from 0. */
  pool?: { name: string; index: number };
}

export interface Project {
  root: string;
  name: string;
  config: Config;
  workspace: Workspace;
  /** In the config's order. The first is the lead. */
  roles: Role[];
  features: readonly ProjectPart[];
}

/** What a feature adds to the config and to each role's instructions. */
export interface ProjectPart extends ConfigPart {
  instructions?(project: Project, role: Role): string;
}

export function readProject(root: string, features: readonly ProjectPart[]): Project {
  const config = readSettings(join(root, CONFIG_FILE), configSchemaFor(features));
  const roles: Role[] = [];
  for (const [id, role] of Object.entries(config.roles)) {
    const port = portFor(
      root,
      id,
      roles.map((other) => other.port),
    );
    roles.push({
      ...role,
      id,
      agent: role.agent ?? config.agent,
      permissions: role.permissions ?? config.permissions,
      allow: [...config.allow, ...role.allow],
      folder: folderOf(root, config, id),
      port,
      env: { ...portVariables(port, { asPort: false }), ...role.env },
    });
  }
  return {
    root,
    name: basename(root),
    config,
    workspace: workspaceAt(resolve(root, config.workspace)),
    roles,
    features,
  };
}

export function roleIds(project: Project): string[] {
  return project.roles.map(({ id }) => id);
}

export function requireRole(project: Project, address: string): Role {
  const role = project.roles.find(({ id }) => sameAddress(id, address));
  if (!role) throw new UserError(`There is no role ${address}. ${suggest(address, roleIds(project))}`);
  return role;
}
