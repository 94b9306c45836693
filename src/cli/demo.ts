import * as z from 'zod';
import { defineCommand } from '../team/command.ts';
import { showTeam } from './attach.ts';
import { requireTerminal } from './terminal.ts';

export const demo = defineCommand({
  name: 'demo',
  summary: 'Watch a scripted team at work in a scratch project. It needs no account',
  where: 'anywhere',
  input: z.object({ team: z.string().default('delivery').describe('the team to show') }),
  async run({ team }, { write }) {
    requireTerminal('demo');
    const { withDemo } = await import('../demo/demo.ts');
    await withDemo(team, (client, root) => showTeam(root, client));
    write(
      'The demo has ended, and its scratch project is gone.\nFor a real team, run `agentteam init` in your project.\n',
    );
  },
});

export const demoAgent = defineCommand({
  name: 'demo-agent',
  summary: "Play one role of the demo's team",
  where: 'files',
  hidden: true,
  input: z.object({}),
  async run(_, call) {
    const { playRole } = await import('../demo/agent.ts');
    await playRole(call);
  },
});
