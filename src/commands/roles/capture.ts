import * as z from 'zod';
import { conversationQuery } from '../../agents/launch.ts';
import { MESSAGE_MARKS, type Message } from '../../agents/profile.ts';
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
  }),
  positional: ['role'],
  async run({ role, history }, call) {
    const runner = requireRunner(call, role);
    const text = await runner.agent.look();
    const { state, why } = runner.view;
    return { role: runner.role.id, state, why, text, ...(history && { messages: await messagesOf(runner, call) }) };
  },
  print: ({ text, messages = [] }) => [...messages.map((it) => `${MESSAGE_MARKS[it.kind]}${it.text}`), text].join('\n'),
});

async function messagesOf(
  { role, profile, shellVariables }: RoleRunner,
  { project, team }: ServerCall,
): Promise<Message[]> {
  const conversation = team.store.getState().history.roles.current.get(role.id);
  if (!conversation || !profile.messages) return [];
  return profile.messages(conversationQuery(project, role, conversation.id, { ...process.env, ...shellVariables }));
}
