import { isAbsolute, normalize } from 'node:path';
import * as z from 'zod';
import { suggest } from '../../support/text.ts';
import { EXTERNAL } from './external.ts';
import { type Complain, commandLine, strings } from './values.ts';

const host = z
  .strictObject({
    ssh: z
      .string()
      .regex(/^[^-\s]\S*$/, 'give only the destination, such as me@build-box. Options go in ~/.ssh/config')
      .optional()
      .describe('Where OpenSSH logs in, with your own ssh config'),
    via: commandLine
      .optional()
      .describe(
        'Or a command that runs the words after it, with standard input and output, such as `docker exec -i dev`',
      ),
    path: strings
      .default([])
      .describe("Folders to put first in its PATH, if Node or the agent is not found. `~/` is the host's"),
    trusted: z.boolean().default(false).describe('Its code may run on this machine before you have merged it'),
  })
  .refine(({ ssh, via }) => !ssh !== !via, 'give it either ssh or via');

export type HostConfig = z.output<typeof host>;

/** The top-level keys about other machines. */
export const hostKeys = {
  hosts: z
    .record(z.string(), host)
    .default({})
    .describe('Other machines or containers on which roles can run, by name'),
};

/** The keys about other machines that a role takes. */
export const roleHostKeys = {
  host: strings
    .optional()
    .describe('The host on which it runs. A pool may name several, and its roles take them in turn'),
};

interface WithHosts {
  hosts: Record<string, HostConfig>;
  isolation: string;
  workspace: string;
  agent: string;
  roles: Record<string, { host?: string[]; pool?: number; agent?: string }>;
}

export function checkHosts({ hosts, roles, isolation, workspace, agent }: WithHosts, complain: Complain): void {
  const known = Object.keys(hosts);
  for (const name of known.filter((it) => !/^[A-Za-z\d][\w-]{0,31}$/.test(it)))
    complain(['hosts', name], 'a host is named with up to 32 letters, digits and dashes, such as build-box');
  const isInside = !isAbsolute(workspace) && !/^\.\.?(?:\/|$)/.test(normalize(workspace));
  for (const [id, role] of Object.entries(roles)) {
    if (!role.host) continue;
    const fault = (message: string): void => complain(['roles', id, 'host'], message);
    const unknown = role.host.find((name) => !known.includes(name));
    if (unknown !== undefined)
      fault(`there is no host "${unknown}". ${known.length > 0 ? suggest(unknown, known) : 'Add it under hosts.'}`);
    else if (role.host.length === 0) fault('name a host, or leave the key out');
    else if (role.host.length > (role.pool ?? 1))
      fault(`${role.host.length} hosts need a pool of at least as many roles`);
    else if ((role.agent ?? agent) === EXTERNAL) fault('an external role has no agent for a host to run');
    else if (isolation !== 'worktree') fault('a role on a host works in a worktree there. Set `isolation: worktree`');
    else if (!isInside) fault('a role on a host needs a `workspace` that is a folder inside the project');
  }
}
