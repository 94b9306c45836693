import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { UserError } from '../support/errors.ts';
import { configFileOf } from '../support/project-root.ts';
import { suggest } from '../support/text.ts';
import { familyOf, sameAddress } from '../tickets/address.ts';
import { type Workspace, workspaceAt } from '../tickets/workspace.ts';
import { portFor, portVariables } from './ports.ts';
import type { Permissions } from './schema/agents.ts';
import { type Config, type ConfigPart, configSchemaFor, type RoleConfig } from './schema/config.ts';
import { EXTERNAL } from './schema/external.ts';
import { folderOf } from './schema/git.ts';
import { idsOf } from './schema/pools.ts';
import { readSettings } from './settings.ts';
import { ownAgents } from './user-config.ts';

/** A role with the team's defaults filled in. */
export interface Role extends Omit<RoleConfig, 'pool' | 'host'> {
  id: string;
  agent: string;
  permissions: Permissions;
  /** The other machine on which it runs, if any. Its folders are then where its files are kept here. */
  host?: string;
  /** Where its agent works. */
  folder: string;
  /** Where it works on a change that has a branch, whatever `isolation` says. */
  worktreeFolder: string;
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

export function readProject(root: string, file: string, features: readonly ProjectPart[]): Project {
  return projectWith(root, readSettings(file, configSchemaFor(features, ownAgents())), features);
}

export function requireConfigFile(root: string): string {
  const file = configFileOf(root);
  if (!existsSync(file)) {
    throw new UserError(
      `${file} is gone. If \`git stash\` or \`git switch\` took it, bring it back. To start over, run \`agentteam down\` and then \`agentteam init\`.`,
    );
  }
  return file;
}

export function projectWith(root: string, written: Config, features: readonly ProjectPart[]): Project {
  // Each role of a pool gets an entry of its own, so that any role's settings are found by its id.
  const config: Config = { ...written, roles: {} };
  const roles: Role[] = [];
  for (const [key, settings] of Object.entries(written.roles)) {
    for (const [index, id] of idsOf(key, settings).entries()) {
      const pool = settings.pool === undefined ? undefined : { name: familyOf(id), index };
      const port = portFor(
        root,
        id,
        roles.map((other) => other.port),
      );
      config.roles[id] = settings;
      roles.push({
        ...settings,
        id,
        agent: settings.agent ?? config.agent,
        permissions: settings.permissions ?? config.permissions,
        allow: [...config.allow, ...settings.allow],
        folder: folderOf(root, config, id),
        worktreeFolder: folderOf(root, { isolation: 'worktree' }, id),
        port,
        pool,
        host: settings.host?.[index % settings.host.length],
        env: { ...portVariables(port, { asPort: pool !== undefined }), ...settings.env },
      });
    }
  }
  const workspace = workspaceAt(resolve(root, config.workspace));
  return { root, name: basename(root), config, workspace, roles, features };
}

/** Whether a role runs only while there is work for it. One with no pane has nothing to start or stop. */
export function isOnDemand({ pool, agent }: Role): boolean {
  return pool !== undefined && pool.index > 0 && agent !== EXTERNAL;
}

/** The hosts that the config gives a role. */
export function hostsOf(project: Project): string[] {
  return [...new Set(project.roles.flatMap(({ id }) => hostsFor(project, id)))];
}

/** The hosts on which a role may run. Only a role of a pool has more than one. */
export function hostsFor({ config }: Project, role: string): string[] {
  return config.roles[role]?.host ?? [];
}

/** Undefined is this machine. A role of a pool may have worked on any of the pool's hosts. */
export function mayRunOn(project: Project, role: Role, host: string | undefined): boolean {
  return host === undefined ? !role.host : hostsFor(project, role.id).includes(host);
}

/** The host on which a role runs unless it has been relocated. */
export function usualHostOf(project: Project, { id, pool }: Role): string | undefined {
  const hosts = hostsFor(project, id);
  return hosts[(pool?.index ?? 0) % hosts.length];
}

/** With each relocated role on the host that it was given, for as long as the config allows it there. */
export function withRelocations(project: Project, relocations: ReadonlyMap<string, string>): Project {
  if (hostsOf(project).length === 0) return project;
  const roles = project.roles.map((role) => ({
    ...role,
    host: hostsFor(project, role.id).find((host) => host === relocations.get(role.id)) ?? usualHostOf(project, role),
  }));
  return { ...project, roles };
}

export function roleIds(project: Project): string[] {
  return project.roles.map(({ id }) => id);
}

export function requireRole(project: Project, address: string): Role {
  const role = project.roles.find(({ id }) => sameAddress(id, address));
  if (!role) throw new UserError(`There is no role ${address}. ${suggest(address, roleIds(project))}`);
  return role;
}
