import type { Pin } from '../journal/events/tickets.ts';
import { isSystem } from '../tickets/address.ts';
import type { Ticket } from '../tickets/ticket.ts';
import type { History } from './history.ts';

/** The front matter that says what one of the server's tickets is for. */
const SYSTEM_KEYS = ['run', 'step', 'round', 'reads', 'repairs', 'workflow', 'item', 'key'];

/** What must stay true of a task, whatever is written over its file. */
export function pinOf({ id, digest, from, to, parent, fields }: Ticket): Pin {
  const keys = isSystem(from) || isSystem(to) ? SYSTEM_KEYS.filter((key) => key in fields) : [];
  if (keys.length === 0) return { ticket: id, digest };
  return { ticket: id, digest, parent, fields: Object.fromEntries(keys.map((key) => [key, fields[key]])) };
}

/** A ticket as the journal knows it: a report that is written over a task leaves it that task. */
export function pinned(ticket: Ticket, history: History): Ticket {
  const pin = history.tickets.pins.get(ticket.id);
  if (!pin || pin.digest === ticket.digest) return ticket;
  const { parent = ticket.parent, fields } = pin;
  return { ...ticket, type: 'task', parent, fields: { ...ticket.fields, ...fields } };
}
