import { ADMIN, isPerson } from '../tickets/address.ts';
import { type Entry, isOpenQuestion, isUnfinished } from './entry.ts';
import type { History } from './history.ts';

/** Whether a recipient has had this version of a reply or note. A rewritten one goes out again. */
export function hasReceived(history: History, { id, ticket, withheld }: Entry, recipient: string): boolean {
  if (ticket.archived || withheld || history.tickets.inherited.get(id) === ticket.digest) return true;
  return history.deliveries.get(id, recipient)?.receipt?.digest === ticket.digest;
}

/** A ticket to the person that they have yet to read, or to answer. */
export function awaitsPerson(history: History, entry: Entry): boolean {
  if (!isPerson(entry.ticket.to) || !entry.settled || entry.withheld) return false;
  if (entry.kind === 'task') return isUnfinished(entry) && entry.verdict !== 'question';
  return isOpenQuestion(entry) || !hasReceived(history, entry, ADMIN);
}
