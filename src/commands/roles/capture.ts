import * as z from 'zod';
import { MESSAGE_MARKS, type Message } from '../../agents/profile.ts';
import { builtInBehind } from '../../config/schema/agents.ts';
import { defineCommand, type ServerCall } from '../../team/command.ts';
import type { RoleRunner } from '../../team/role-runner.ts';
import { requireRunner, roleArgument } from './role-argument.ts';

export const capture = defineCommand({
  name: 'capture',
  summary: "Print a role's screen as text",
  where: 'server',
  readOnly: true,
  input: z.object({
    role: roleArgument,
    history: z.boolean().default(false).describe("with what was said before, from its agent's own records"),
    fixture: z
      .boolean()
      .default(false)
      .describe('print the screen and how it is read as JSON, for a bug report or a test'),
  }),
  positional: ['role'],
  async run({ role, history, fixture }, call) {
    const runner = requireRunner(call, role);
    const text = await runner.agent.look();
    const { id, agent, state, why } = runner.view;
    const name = builtInBehind(agent, call.project.config.agents) ?? agent;
    return {
      ...{ role: id, state, why, text },
      messages: history ? await messagesOf(runner, call) : undefined,
      fixture: fixture ? { agent: name, ...(await runner.agent.saveScreen()) } : undefined,
    };
  },
  print({ text, messages = [], fixture }) {
    if (fixture) return JSON.stringify(fixture, null, 2);
    return [...messages.map((it) => `${MESSAGE_MARKS[it.kind]}${it.text}`), text].join('\n');
  },
});

async function messagesOf({ role, shellVariables }: RoleRunner, { team }: ServerCall): Promise<Message[]> {
  const conversation = team.store.getState().history.roles.current.get(role.id);
  return conversation ? team.machineOf(role.host).programs.messages(role, conversation.id, shellVariables) : [];
}
