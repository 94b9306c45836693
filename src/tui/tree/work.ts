import type { Status } from '../../api/status.ts';
import type { TicketSummary } from '../../api/tickets.ts';
import type { InboxItem } from '../../features/inbox/index.ts';
import { isPerson, isSystem } from '../../tickets/address.ts';

/** Threads are listed in this order. */
export const RANKS = { blocking: 0, needsYou: 1, unfinished: 2, finished: 3 } as const;

/** What the tree must know of the tickets, beyond each one alone. */
export class Work {
  readonly byId: Map<string, TicketSummary>;
  readonly changes: Set<string>;
  /** The most pressing item for each ticket. A change has those of all its tickets. */
  readonly needs = new Map<string, InboxItem>();
  readonly #ranks = new Map<string, number>();

  constructor(tickets: TicketSummary[], { changes, inbox }: Pick<Status, 'changes' | 'inbox'>) {
    this.byId = new Map(tickets.map((ticket) => [ticket.id, ticket]));
    this.changes = new Set(changes.map(({ id }) => id));
    for (const { thread, state, waiting, kind, archived } of tickets) {
      const isOpen = state === 'open' || state === 'active' || state === 'blocked' || (kind === 'reply' && waiting);
      if (isOpen && !archived) this.#raise(thread, RANKS.unfinished);
    }
    // Its steps may all have passed while it is still being moved or checked.
    for (const { id, state } of changes)
      if (state === 'working' || state === 'waiting' || state === 'queued')
        this.#raise(this.byId.get(id)?.thread ?? id, RANKS.unfinished);
    for (const item of inbox) {
      const ticket = this.byId.get(item.ticket ?? '');
      if (!ticket) continue;
      const owner = this.changeAbove(ticket) ?? ticket.id;
      if (!this.needs.has(owner)) this.needs.set(owner, item);
      this.#raise(ticket.thread, item.blocking ? RANKS.blocking : RANKS.needsYou);
    }
  }

  rankOf({ thread }: TicketSummary): number {
    return this.#ranks.get(thread) ?? RANKS.finished;
  }

  /** The id of the change that a ticket is part of. */
  changeAbove(ticket: TicketSummary): string | undefined {
    if (this.changes.size === 0) return undefined;
    let at: TicketSummary | undefined = ticket;
    while (at && !this.changes.has(at.id)) at = this.byId.get(at.replyTo ?? at.parent ?? '');
    return at?.id;
  }

  /** An ordinary reply shows as its task's state, and is read with it. So is all that the server only passes on. */
  hasOwnRow({ kind, from, to, waiting, verdict, warnings, replyTo }: TicketSummary): boolean {
    if (kind === 'task' || warnings.length > 0 || !this.byId.has(replyTo ?? '')) return true;
    if (isSystem(to) || (isSystem(from) && this.#isInChange(replyTo))) return false;
    return kind === 'note' || isPerson(to) || waiting !== null || verdict === 'question';
  }

  #isInChange(id: string | null): boolean {
    const ticket = this.byId.get(id ?? '');
    return ticket !== undefined && this.changeAbove(ticket) !== undefined;
  }

  #raise(thread: string, rank: number): void {
    this.#ranks.set(thread, Math.min(rank, this.#ranks.get(thread) ?? rank));
  }
}
