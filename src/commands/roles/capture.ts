import * as z from 'zod';
import { defineCommand } from '../../team/command.ts';
import { requireRunner, roleArgument } from './role-argument.ts';

export const capture = defineCommand({
  name: 'capture',
  summary: "Print a role's screen as text",
  where: 'server',
  readOnly: true,
  input: z.object({ role: roleArgument }),
  positional: ['role'],
  async run({ role }, call) {
    const runner = requireRunner(call, role);
    const text = await runner.agent.look();
    const { state, why } = runner.view;
    return { role: runner.role.id, state, why, text };
  },
  print: ({ text }) => text,
});
