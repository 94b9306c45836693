import * as z from 'zod';
import * as contract from '../../api/contract.ts';
import { requireRoot } from '../../api/current-root.ts';
import { ensureServer } from '../../api/launcher.ts';
import { upgrade } from '../../api/upgrade.ts';
import { loadProject } from '../../features/load.ts';
import { plural } from '../../support/text.ts';
import { defineCommand } from '../../team/command.ts';

export const up = defineCommand({
  name: 'up',
  summary: 'Start the team in the background',
  where: 'anywhere',
  input: z.object({}),
  async run(_, { cwd }) {
    const root = requireRoot(cwd);
    // Only the person upgrades the team. A role may be working on agentteam itself, and running its own build.
    if (!process.env.AGENTTEAM_ROLE) await upgrade(root, loadProject);
    const client = await ensureServer(root, loadProject);
    return client.rpc.sendRequest(contract.status).finally(client.close);
  },
  print: ({ pid, roles }) =>
    [
      `The team is up: ${plural(roles.length, 'role')}, server ${pid}. \`agentteam tui\` shows it.`,
      ...roles.filter(({ state }) => state === 'exited').map(({ id, why }) => `${id} is not running: ${why}`),
      ...new Set(roles.filter(({ state }) => state === 'unreachable').map(({ why }) => why)),
    ].join('\n'),
});
