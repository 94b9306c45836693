import * as z from 'zod';
import { type Project, requireRole, roleIds } from '../../config/project.ts';
import { UserError } from '../../support/errors.ts';
import type { ServerCall } from '../../team/command.ts';
import type { RoleRunner } from '../../team/role-runner.ts';

export const roleArgument = z.string().describe('a role, such as DEV01');
export const roleOrAll = z.string().optional().describe('a role (default: every role)');

export function chosenRoles(project: Project, role: string | undefined): string[] {
  return role === undefined ? roleIds(project) : [requireRole(project, role).id];
}

export function requireRunner({ project, team }: ServerCall, address: string): RoleRunner {
  const runner = team.runners.get(requireRole(project, address).id);
  if (!runner) throw new UserError(`${address} has left the team.`);
  return runner;
}

/** Reports a launch that failed. */
export function requireLaunched({ view }: RoleRunner): void {
  if (view.state === 'unreachable') throw new UserError(`${view.id} starts when the link is back. ${view.why}`);
  if (view.state === 'exited') throw new UserError(`${view.id} did not start: ${view.why}`);
}
