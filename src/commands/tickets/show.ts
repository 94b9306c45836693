import * as z from 'zod';
import { summarize, type TicketDetail } from '../../api/tickets.ts';
import { requireTicket } from '../../board/lookup.ts';
import { defineCommand } from '../../team/command.ts';
import { ticketArgument } from '../../team/command-arguments.ts';
import { waitingReasons } from './source.ts';

export const show = defineCommand({
  name: 'show',
  summary: 'Print a ticket',
  where: 'files',
  readOnly: true,
  mcp: 'anyone',
  input: z.object({ ticket: ticketArgument }),
  positional: ['ticket'],
  async run({ ticket }, call): Promise<TicketDetail> {
    const records = call.records();
    const entry = requireTicket(records.board, ticket, call.caller);
    const summary = summarize(entry, call.project.root, await waitingReasons(call.project, records));
    return { ...summary, body: entry.ticket.body };
  },
  print: ({ file, kind, from, to, state, verdict, status, waiting, warnings, body }) =>
    [
      file,
      [
        `${kind} from ${from || 'nobody named'}${to && ` to ${to}`}`,
        state,
        verdict,
        status && `says "${status}"`,
        waiting?.detail,
      ]
        .filter(Boolean)
        .join(' · '),
      ...warnings.map((warning) => `Warning: ${warning}`),
      '',
      body.trim(),
    ].join('\n'),
});
