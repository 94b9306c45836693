import * as z from 'zod';
import { connectIfRunning } from '../../api/client.ts';
import * as contract from '../../api/contract.ts';
import { knownRoots } from '../../api/runtime.ts';
import type { Status } from '../../api/status.ts';
import { columns } from '../../support/columns.ts';
import { messageOf } from '../../support/errors.ts';
import { inert } from '../../support/text.ts';
import { defineCommand } from '../../team/command.ts';

export const ls = defineCommand({
  name: 'ls',
  summary: 'List every running team',
  where: 'anywhere',
  input: z.object({}),
  async run(): Promise<Status[]> {
    const answers = await Promise.allSettled(
      knownRoots().map(async (root) => {
        const client = await connectIfRunning(root).catch((error) => {
          // It has no status to list, but its agents run.
          process.stderr.write(`${inert(`${root}: ${messageOf(error)}`)}\n`);
          return null;
        });
        return client?.rpc.sendRequest(contract.status).finally(client.close);
      }),
    );
    return answers.flatMap((answer) => (answer.status === 'fulfilled' && answer.value) || []);
  },
  print(teams) {
    const rows = teams.map(({ pid, roles, attention, inbox, project }) =>
      [
        pid,
        roles.length,
        roles.filter(({ state }) => state === 'working').length,
        (inbox ?? attention).length,
        project,
      ].map(String),
    );
    return rows.length > 0
      ? columns([['PID', 'ROLES', 'WORKING', 'NEEDS YOU', 'PROJECT'], ...rows])
      : 'No team is running.';
  },
});
