import * as z from 'zod';
import { UserError } from '../../support/errors.ts';
import { defineCommand } from '../../team/command.ts';
import { interruptTurn } from '../../team/interrupt.ts';
import { requireRunner, roleArgument } from './role-argument.ts';

export const interrupt = defineCommand({
  name: 'interrupt',
  summary: "Stop a role's turn. It keeps its task",
  where: 'server',
  input: z.object({ role: roleArgument }),
  positional: ['role'],
  async run({ role }, call) {
    const runner = requireRunner(call, role);
    const interrupted = await interruptTurn(call.team, runner, { goOn: false });
    const { id, state } = runner.view;
    if (!interrupted && state === 'asking') throw new UserError(`${id} shows a dialog, which is yours to answer.`);
    return { role: id, interrupted };
  },
  print: ({ role, interrupted }) => (interrupted ? `Interrupted ${role}.` : `${role} is not working.`),
});
