import * as z from 'zod';
import { newVariables } from '../../api/environment.ts';
import { defineCommand } from '../../team/command.ts';
import { requireLaunched, requireRunner, roleArgument } from './role-argument.ts';

export const restart = defineCommand({
  name: 'restart',
  summary: "Start a role's agent again, and tell it of its task",
  where: 'server',
  personOnly: true,
  takesEnvironment: true,
  input: z.object({
    role: roleArgument,
    fresh: z.boolean().default(false).describe('begin a new conversation'),
  }),
  positional: ['role'],
  async run({ role, fresh }, call) {
    const runner = requireRunner(call, role);
    if (call.env) runner.shellVariables = newVariables(call.env);
    await call.team.restart(runner.role.id, { fresh });
    requireLaunched(runner);
    return { role: runner.role.id, fresh };
  },
  print: ({ role, fresh }) => `Restarted ${role}${fresh ? ' in a new conversation' : ''}.`,
});
