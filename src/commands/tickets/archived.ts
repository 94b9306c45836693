import * as z from 'zod';
import { summarize, type TicketSummary } from '../../api/tickets.ts';
import { defineCommand } from '../../team/command.ts';

export const archived = defineCommand({
  name: 'archived',
  summary: 'List the archive, which snapshots leave out',
  where: 'files',
  readOnly: true,
  hidden: true,
  input: z.object({}),
  run: (_, { project, records }): TicketSummary[] =>
    [...records().board.values()]
      .filter(({ ticket }) => ticket.archived)
      .map((entry) => summarize(entry, project.root, new Map())),
  print: (tickets) => tickets.map(({ id }) => id).join('\n'),
});
