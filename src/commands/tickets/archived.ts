import * as z from 'zod';
import { summarize, type TicketSummary } from '../../api/tickets.ts';
import { defineCommand } from '../../team/command.ts';

/** The server reads them while it does nothing else, and a tree of more is of no use. */
const MOST_OLDER = 2000;

export const archived = defineCommand({
  name: 'archived',
  summary: 'List the archive and the old finished threads, which snapshots leave out',
  where: 'files',
  readOnly: true,
  hidden: true,
  input: z.object({}),
  run(_, { project, records }): TicketSummary[] {
    const { board } = records();
    const entries = [...board.values()].filter(({ ticket }) => ticket.archived);
    for (const older of board.older?.boards() ?? []) {
      if (entries.length >= MOST_OLDER) break;
      entries.unshift(...older.values());
    }
    return entries.map((entry) => summarize(entry, project.root, new Map()));
  },
  print: (tickets) => tickets.map(({ id }) => id).join('\n'),
});
