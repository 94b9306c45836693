import * as z from 'zod';
import { requireTicket } from '../../board/lookup.ts';
import { hasReceived } from '../../board/unread.ts';
import { defineCommand } from '../../team/command.ts';
import { ticketArgument } from '../../team/command-arguments.ts';
import { ADMIN, isPerson } from '../../tickets/address.ts';

export const markRead = defineCommand({
  name: 'mark-read',
  summary: 'Mark a ticket to you, or the replies to one of yours, as read',
  where: 'server',
  personOnly: true,
  input: z.object({ ticket: ticketArgument }),
  positional: ['ticket'],
  run({ ticket: reference }, { team, records }) {
    const { board, history } = records();
    const entry = requireTicket(board, reference);
    const tickets = [entry, ...entry.replies]
      .filter((it) => isPerson(it.ticket.to) && !hasReceived(history, it, ADMIN))
      .map(({ id, ticket }) => ({ id, digest: ticket.digest }));
    if (tickets.length > 0) team.record({ type: 'delivered', role: ADMIN, tickets, receipt: 'read' });
    return { read: tickets.map(({ id }) => id) };
  },
  print: ({ read }) => (read.length > 0 ? `Marked as read: ${read.join(', ')}` : 'Nothing there was unread.'),
});
