import type { JournalLine } from '../../journal/event.ts';
import type { Outcome, Pin, Ruling } from '../../journal/events/tickets.ts';
import { PagedMap, PagedSet } from '../../support/pages.ts';

export interface Sighting {
  order: number;
  parent?: string;
  beside?: string;
  open?: boolean;
}

/** What the journal says of each ticket, apart from its deliveries. */
export class TicketHistory {
  started = false;
  /** The digest of each message that was there before the first start. */
  readonly inherited = new PagedMap<string>();
  readonly held = new PagedSet();
  readonly released = new PagedSet();
  readonly rulings = new PagedMap<Ruling>();
  readonly pins = new PagedMap<Pin>();
  readonly outcomes = new PagedMap<Outcome & { at: string }>();
  readonly seen = new PagedMap<Sighting>();
  private sightings = 0;
  /** The keys of the tickets that the server writes only once. */
  readonly keys = new PagedSet();
  /** How many `seen` events have placed their ticket in a thread. */
  causes = 0;
  /** How many lines may have changed a board. */
  revision = 0;
  /** The near misses that nobody has to be told of again, by file name. */
  readonly misnamed = new PagedSet();
  /** The tasks that were finished in their own files. */
  readonly closed = new PagedSet();
  /** Those that an edit has opened again, until they have been delivered anew. */
  readonly reopened = new Set<string>();

  apply(line: JournalLine): void {
    if (!onlyConfirmsBoard(line)) this.revision++;
    if (line.type === 'stock') {
      this.started = true;
      for (const { id, digest } of line.delivered) this.inherited.set(id, digest);
      for (const id of line.held) this.held.add(id);
      for (const file of line.misnamed ?? []) this.misnamed.add(file);
    } else if (line.type === 'seen' && !this.seen.has(line.ticket)) {
      this.seen.set(line.ticket, {
        order: this.sightings++,
        parent: line.parent,
        beside: line.beside,
        open: line.open,
      });
      if (line.parent || line.beside) this.causes++;
      if (line.key) this.keys.add(line.key);
    } else if (line.type === 'ruled') {
      this.rulings.set(line.ticket, line);
    } else if (line.type === 'pinned') {
      this.pins.set(line.ticket, line);
    } else if (line.type === 'ended') {
      this.outcomes.set(line.ticket, line);
    } else if (line.type === 'continuing') {
      this.outcomes.delete(line.ticket);
    } else if (line.type === 'released') {
      this.released.add(line.ticket);
    } else if (line.type === 'misnamed') {
      for (const file of line.files) this.misnamed.add(file);
    } else if (line.type === 'closed') {
      this.closed.add(line.ticket);
    } else if (line.type === 'reopened') {
      this.closed.delete(line.ticket);
      this.outcomes.delete(line.ticket);
      this.reopened.add(line.ticket);
    } else if (line.type === 'delivered' && this.reopened.size > 0) {
      for (const { id } of line.tickets) this.reopened.delete(id);
    }
  }
}

function onlyConfirmsBoard(line: JournalLine): boolean {
  if (line.type === 'seen') return !line.parent && !line.beside;
  return line.type === 'worked' || line.type === 'pinned' || (line.type === 'ended' && !line.reverted);
}
