import * as z from 'zod';
import { requireTicket } from '../../board/lookup.ts';
import { isRun } from '../../board/system.ts';
import { UserError } from '../../support/errors.ts';
import { defineCommand } from '../../team/command.ts';
import { ticketArgument } from '../../team/command-arguments.ts';

export const release = defineCommand({
  name: 'release',
  summary: 'Send a waiting ticket anyway, though never into a dialog',
  where: 'server',
  personOnly: true,
  input: z.object({ ticket: ticketArgument }),
  positional: ['ticket'],
  run({ ticket }, { team }) {
    const { board, waiting } = team.refresh();
    const entry = requireTicket(board, ticket);
    const { id } = entry;
    // A change that waits for another does so through its first steps.
    const steps = isRun(entry) ? entry.children.filter((step) => waiting.get(step.id)?.reason === 'dependency') : [];
    if (!waiting.has(id) && steps.length === 0) throw new UserError(`${id} is not waiting.`);
    team.record(...[entry, ...steps].map((it) => ({ type: 'released' as const, ticket: it.id })));
    return { id, waiting: team.refresh().waiting.get(steps[0]?.id ?? id) ?? null };
  },
  print: ({ id, waiting }) => `Released ${id}.${waiting ? ` It still waits: ${waiting.detail}.` : ''}`,
});
