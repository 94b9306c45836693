import { isBroadcast } from '../tickets/address.ts';
import type { Ticket } from '../tickets/ticket.ts';
import { applyCancellations } from './cancellations.ts';
import type { Board } from './entry.ts';
import type { BoardPart, History } from './history.ts';
import { linkedBoard } from './links.ts';
import { applyOutcomes } from './outcomes.ts';
import { outcomeOf, statedVerdict } from './state.ts';

export interface BoardInput {
  tickets: readonly Ticket[];
  history: History;
  features: readonly BoardPart[];
  /** The team's roles, the lead first. */
  roles: readonly string[];
  /** Whether a ticket's writer may still be at work on it. */
  mayChange?: (ticket: Ticket) => boolean;
}

/** Folds tickets and journal into threads and states. The order of `tickets` does not matter. */
export function buildBoard({ tickets, history, features, roles, mayChange }: BoardInput): Board {
  const board = linkedBoard(tickets, history, roles[0]);
  for (const entry of board.values()) {
    if (!isBroadcast(entry.ticket.to)) entry.holder = history.deliveries.holderOf(entry.id);
    if (entry.kind !== 'reply') continue;
    entry.verdict = statedVerdict(entry.ticket);
    // Git gives a file a new time when it writes the same text again.
    const hasCounted = history.tickets.outcomes.get(entry.replyTo?.id ?? '')?.proof === entry.ticket.digest;
    entry.settled = hasCounted || !mayChange?.(entry.ticket);
  }
  for (const entry of board.values()) {
    if (entry.kind === 'task') Object.assign(entry, outcomeOf(entry));
  }
  for (const { amend } of features) amend?.(board, history);
  applyOutcomes(board, history);
  applyCancellations(board, history);
  return board;
}
