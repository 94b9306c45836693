import * as z from 'zod';
import type { Board, Entry } from '../../board/entry.ts';
import { requireTicket } from '../../board/lookup.ts';
import { hasReceived } from '../../board/unread.ts';
import { UsageError } from '../../support/errors.ts';
import { defineCommand } from '../../team/command.ts';
import { ticketArgument } from '../../team/command-arguments.ts';
import { recordAsRead } from '../../team/read-receipt.ts';
import { ADMIN, isPerson } from '../../tickets/address.ts';

export const markRead = defineCommand({
  name: 'mark-read',
  summary: 'Mark a ticket to you, or the replies to one of yours, as read',
  where: 'server',
  personOnly: true,
  input: z.object({
    ticket: ticketArgument.optional(),
    all: z.boolean().default(false).describe('every reply and note to you. A question stays until it is answered'),
  }),
  positional: ['ticket'],
  run({ ticket: reference, all }, { team, records }) {
    if (all === (reference !== undefined)) throw new UsageError('Name one ticket, or give --all.');
    const { board, history } = records();
    const tickets = (
      reference === undefined ? allMessages(board) : withOwnReplies(requireTicket(board, reference))
    ).filter((it) => isPerson(it.ticket.to) && !hasReceived(history, it, ADMIN));
    recordAsRead(team, tickets);
    return { read: tickets.map(({ id }) => id) };
  },
  print: ({ read }) => (read.length > 0 ? `Marked as read: ${read.join(', ')}` : 'Nothing there was unread.'),
});

/** One that has not settled is not in the inbox yet, so the person cannot have meant it. */
function allMessages(board: Board): Entry[] {
  return [...board.values()].filter(({ kind, settled }) => kind !== 'task' && settled);
}

function withOwnReplies(entry: Entry): Entry[] {
  return [entry, ...entry.replies];
}
