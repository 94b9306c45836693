import { basename } from 'node:path';
import type { TicketEvent } from '../journal/events/tickets.ts';
import { localDate } from '../support/time.ts';
import { isUnfinished } from './entry.ts';
import { nearMissesOf } from './near-misses.ts';
import type { Records } from './records.ts';

/** The event that keeps the tickets which are already in a folder from being delivered as new. */
export function preexistingTickets(records: Records, now: number): Extract<TicketEvent, { type: 'stock' }> {
  const today = localDate(now);
  const entries = [...records.board.values()];
  const old = nearMissesOf(records).filter(({ path }) => !basename(path).includes(today));
  return {
    type: 'stock',
    delivered: entries.filter(({ kind }) => kind !== 'task').map(({ id, ticket }) => ({ id, digest: ticket.digest })),
    held: [
      ...entries.filter((entry) => isUnfinished(entry) && entry.ticket.date < today).map(({ id }) => id),
      // Correcting an old task's name must not get it delivered either.
      ...old.flatMap(({ likely }) => (likely && !likely.includes(today) ? basename(likely, '.md') : [])),
    ],
    misnamed: old.map(({ path }) => basename(path)),
  };
}
