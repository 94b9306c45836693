import { ADMIN, isPerson } from '../tickets/address.ts';
import { type Entry, isAnswered, isOpenQuestion, isUnfinished } from './entry.ts';
import type { History } from './history.ts';
import { claimOf } from './rulings.ts';

/** Whether a recipient has had this version of a reply or note. A rewritten one goes out again. */
export function hasReceived(history: History, { id, ticket, withheld }: Entry, recipient: string): boolean {
  if (ticket.archived || withheld || history.tickets.inherited.get(id) === ticket.digest) return true;
  return history.deliveries.get(id, recipient)?.receipt?.digest === ticket.digest;
}

/** A ticket to the person that they have yet to read, or to answer. */
export function awaitsPerson(history: History, entry: Entry): boolean {
  if (!isPerson(entry.ticket.to) || !entry.settled || entry.withheld) return false;
  if (entry.kind === 'task') return isUnfinished(entry) && entry.verdict !== 'question';
  // Whoever has answered a question has read it.
  if ((entry.verdict === 'question' || entry.verdict === 'blocked') && isAnswered(entry)) return false;
  return isOpenQuestion(entry) || !hasReceived(history, entry, ADMIN);
}

/** A question to the person, or word that a role is blocked, for which work waits. Reading it does not end that. */
export function awaitsAnswer(history: History, entry: Entry): boolean {
  const { id, ticket, replyTo } = entry;
  if (!isPerson(ticket.to) || !entry.settled || entry.withheld) return false;
  if (isOpenQuestion(entry)) return true;
  if (replyTo?.state !== 'blocked' || isAnswered(entry) || history.tickets.inherited.has(id)) return false;
  return claimOf(replyTo) === entry || ticket.fields.relays !== undefined;
}
