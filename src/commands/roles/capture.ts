import * as z from 'zod';
import { defineCommand } from '../../team/command.ts';
import { linesOf } from '../../terminal/screen.ts';
import { requireRunner, roleArgument } from './role-argument.ts';

export const capture = defineCommand({
  name: 'capture',
  summary: "Print a role's screen as text",
  where: 'server',
  readOnly: true,
  input: z.object({ role: roleArgument }),
  positional: ['role'],
  run({ role }, call) {
    const runner = requireRunner(call, role);
    const { state, why } = runner.look();
    return { role: runner.role.id, state, why, text: linesOf(runner.pane.screen).join('\n').trimEnd() };
  },
  print: ({ text }) => text,
});
