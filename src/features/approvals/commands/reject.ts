import * as z from 'zod';
import { UsageError, UserError } from '../../../support/errors.ts';
import { suggest } from '../../../support/text.ts';
import { defineCommand } from '../../../team/command.ts';
import { approval } from './approval.ts';
import { approvalArgument } from './approval-argument.ts';

export const reject = defineCommand({
  name: 'reject',
  summary: 'Refuse what waits for you, and send the work back with your reason',
  where: 'server',
  personOnly: true,
  input: z.object({
    id: approvalArgument,
    why: z.string().optional().describe('the reason'),
    reason: z.string().optional().describe('the reason, as a flag'),
    body: z.string().optional().describe('the same'),
    to: z.string().optional().describe('the step to go back to'),
  }),
  positional: ['id', 'why'],
  async run({ id, why, reason: flag, body, to }, call) {
    const reason = (why ?? flag ?? body ?? '').trim();
    if (!reason) throw new UsageError('Give a reason, so that the work can be put right.');
    const { steps, ticket, summary, id: shown } = await approval.run({ id }, call);
    if (to !== undefined && !steps.includes(to)) {
      throw new UserError(
        `The work cannot go back to ${to}. ${steps.length > 0 ? suggest(to, steps) : 'No step comes before it.'}`,
      );
    }
    call.team.record({ type: 'rejected', ticket, approval: shown, reason, to });
    return { id: shown, ticket, summary };
  },
  print: ({ summary }) => `Rejected ${summary}.`,
});
