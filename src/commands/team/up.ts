import * as z from 'zod';
import * as contract from '../../api/contract.ts';
import { ensureServer } from '../../api/launcher.ts';
import { loadProject } from '../../features/load.ts';
import { requireRoot } from '../../support/project-root.ts';
import { plural } from '../../support/text.ts';
import { defineCommand } from '../../team/command.ts';

export const up = defineCommand({
  name: 'up',
  summary: 'Start the team in the background',
  where: 'anywhere',
  input: z.object({}),
  async run(_, { cwd }) {
    const client = await ensureServer(requireRoot(cwd), loadProject);
    return client.rpc.sendRequest(contract.status).finally(client.close);
  },
  print: ({ pid, roles }) =>
    [
      `The team is up: ${plural(roles.length, 'role')}, server ${pid}. \`agentteam tui\` shows it.`,
      ...roles.filter(({ state }) => state === 'exited').map(({ id, why }) => `${id} is not running: ${why}`),
    ].join('\n'),
});
