import * as z from 'zod';
import { UserError } from '../../../support/errors.ts';
import { defineCommand } from '../../../team/command.ts';
import { approvalArgument, requireApproval } from './approval-argument.ts';

export const approve = defineCommand({
  name: 'approve',
  summary: 'Let a task or a step that waits for you go ahead',
  where: 'server',
  personOnly: true,
  input: z.object({ id: approvalArgument }),
  positional: ['id'],
  run({ id: reference }, { team }) {
    const state = team.refresh();
    const { task, ...approval } = requireApproval(state, reference);
    // A ticket's name does not say which text the person saw.
    if (reference !== approval.id && state.history.tickets.rulings.get(task.id)?.digest !== task.ticket.digest) {
      throw new UserError(
        `${task.id} has been edited. Read it with \`agentteam approval ${approval.id}\`, and approve that id.`,
      );
    }
    const replies = task.replies.filter(({ settled }) => !task.holder || !settled);
    const early = replies.map(({ id, ticket: { mtime } }) => ({ id, mtime }));
    team.record({ type: 'approved', ticket: task.id, approval: approval.id, early });
    return approval;
  },
  print: ({ summary }) => `Approved ${summary}.`,
});
