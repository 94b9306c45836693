import * as z from 'zod';
import { defineCommand } from '../../team/command.ts';
import { interruptTurn } from '../../team/interrupt.ts';
import { chosenRoles, requireRunner, roleOrAll } from './role-argument.ts';

export const pause = defineCommand({
  name: 'pause',
  summary: 'Hold deliveries to a role, and let its turn finish',
  where: 'server',
  input: z.object({
    role: roleOrAll,
    now: z.boolean().optional().describe('also interrupt its turn; resuming tells it to go on'),
  }),
  positional: ['role'],
  async run({ role, now }, call) {
    const paused = chosenRoles(call.project, role);
    call.team.record(...paused.map((id) => ({ type: 'paused' as const, role: id })));
    const stopped = await Promise.all(
      paused.map((id) => now && interruptTurn(call.team, requireRunner(call, id), { goOn: true })),
    );
    return { paused, interrupted: paused.filter((_, index) => stopped[index]) };
  },
  print: ({ paused, interrupted }) =>
    `Paused ${paused.join(', ')}.${interrupted.length > 0 ? ` Interrupted ${interrupted.join(', ')}.` : ''}`,
});
