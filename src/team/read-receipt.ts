import type { Entry } from '../board/entry.ts';
import { ADMIN } from '../tickets/address.ts';
import type { LiveTeam } from './live-team.ts';

/** Journals that the person has read these tickets as they are now. */
export function recordAsRead(team: LiveTeam, entries: Entry[]): void {
  const tickets = entries.map(({ id, ticket }) => ({ id, digest: ticket.digest }));
  if (tickets.length > 0) team.record({ type: 'delivered', role: ADMIN, tickets, receipt: 'read' });
}
