import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import * as z from 'zod';
import { connect } from '../../api/client.ts';
import * as contract from '../../api/contract.ts';
import { requireRoot } from '../../api/current-root.ts';
import type { Records } from '../../board/records.ts';
import { type Project, roleIds } from '../../config/project.ts';
import { HOLDS, loadProject, readAllRecords } from '../../features/load.ts';
import { plan } from '../../routing/plan.ts';
import type { Waiting } from '../../routing/plan-input.ts';
import { UserError } from '../../support/errors.ts';
import { suggest } from '../../support/text.ts';
import { ADMIN, canonical, isPerson, rolesFor, sameAddress } from '../../tickets/address.ts';
import { isFolder, isWorkspace, placeOf, workspaceAt, workspacesIn } from '../../tickets/workspace.ts';

/** An address as we write it into a name. One that reaches nobody is refused. */
export function requireRecipient(project: Project, address: string): string {
  const roles = roleIds(project);
  if (isPerson(address)) return ADMIN;
  if (rolesFor(address, roles).length > 0) return roles.find((id) => sameAddress(id, address)) ?? canonical(address);
  throw new UserError(`There is no role ${address}, so nothing was sent. ${suggest(address, [...roles, ADMIN])}`);
}

/** A workspace's records, with the folder that paths are shown from. */
export interface Source {
  root: string;
  /** Null when a folder is read with no regard to any config. */
  project: Project | null;
  records(): Records;
}

export const dirOption = z.string().optional().describe('read this workspace, ignoring any config');

/** The project's tickets, or those in `dir`: a workspace, a folder of one, or a project that has one. */
export function sourceOf(dir: string | undefined, cwd: string): Source {
  if (dir === undefined) {
    const project = loadProject(requireRoot(cwd));
    return { root: project.root, project, records: () => readAllRecords(project.workspace, roleIds(project)) };
  }
  const folder = resolve(cwd, dir);
  if (!isFolder(folder)) throw new UserError(`${folder} ${existsSync(folder) ? 'is not a folder' : 'does not exist'}.`);
  const own = [folder, ...(placeOf(basename(folder)) === 'live' ? [dirname(folder)] : [])].find(isWorkspace);
  const workspace = workspacesIn(folder)[0] ?? workspaceAt(own ?? folder);
  return { root: cwd, project: null, records: () => readAllRecords(workspace, []) };
}

/** Why tickets wait: from the server if it answers, else as far as the files tell. */
export async function waitingReasons(project: Project, records: Records): Promise<ReadonlyMap<string, Waiting>> {
  if ('waiting' in records) return records.waiting as ReadonlyMap<string, Waiting>;
  // A sandbox may refuse us even the socket's folder.
  const client = await connect(project.root).catch(() => null);
  const live = await client?.rpc.sendRequest(contract.waiting).catch(() => null);
  client?.close();
  return live
    ? new Map(Object.entries(live))
    : plan({ ...records, project, roles: [], now: Number.MAX_VALUE }, HOLDS).waiting;
}
