import * as z from 'zod';
import { requireTicket } from '../../board/lookup.ts';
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
    const { id } = requireTicket(board, ticket);
    if (!waiting.has(id)) throw new UserError(`${id} is not waiting.`);
    team.record({ type: 'released', ticket: id });
    return { id, waiting: team.refresh().waiting.get(id) ?? null };
  },
  print: ({ id, waiting }) => `Released ${id}.${waiting ? ` It still waits: ${waiting.detail}.` : ''}`,
});
