import { groupBy } from '../support/collections.ts';
import { isPerson, reaches } from '../tickets/address.ts';
import type { Ticket } from '../tickets/ticket.ts';
import { TOGETHER_MS } from './entry.ts';
import type { History } from './history.ts';

/** Oldest first: by the journal, and by the files themselves where it is silent. */
export function inOrder(tickets: readonly Ticket[], history: History, lead: string | undefined): Ticket[] {
  const sighted: { ticket: Ticket; order: number }[] = [];
  const unseen: Ticket[] = [];
  for (const ticket of tickets) {
    const sighting = history.tickets.seen.get(ticket.id);
    if (sighting) sighted.push({ ticket, order: sighting.order });
    else unseen.push(ticket);
  }
  const seen = sighted.sort((a, b) => a.order - b.order).map(({ ticket }) => ticket);
  unseen.sort((a, b) => Number(a.date) - Number(b.date) || a.created - b.created || (a.id < b.id ? -1 : 1));
  // Which of one number's tickets came first decides which is the task, so they are ordered with more care.
  const groups = groupBy(unseen, ({ number }) => number);
  for (const group of groups.values()) group.sort((a, b) => askedFirst(a, b, lead)).reverse();
  return [...seen, ...unseen.map(({ number }) => groups.get(number)?.pop())].filter((ticket) => ticket !== undefined);
}

/** By the stated time, then the file's time, and last with the person and the lead as the ones who ask. */
function askedFirst(a: Ticket, b: Ticket, lead: string | undefined): number {
  const apart = a.created - b.created;
  const rank = ({ from }: Ticket): number => (isPerson(from) ? 0 : lead && reaches(from, lead) ? 1 : 2);
  const copy = ({ tail }: Ticket): number => Number(tail) || 1;
  const role = ({ type, filedAsReply }: Ticket): number => (type === 'task' ? 0 : type || filedAsReply ? 2 : 1);
  const messages = role(a) === 2 && role(b) === 2 && a.from !== b.from;
  return (
    statedApart(a.stated ?? '', b.stated ?? '') ||
    (Math.abs(apart) > TOGETHER_MS || messages ? apart : 0) ||
    role(a) - role(b) ||
    rank(a) - rank(b) ||
    copy(a) - copy(b)
  );
}

/** A day with no time says nothing about another time of that day. */
function statedApart(a: string, b: string): number {
  const [x, y] = a.includes(':') && b.includes(':') ? [a, b] : [a.slice(0, 10), b.slice(0, 10)];
  return Date.parse(x) - Date.parse(y);
}
