import type { JournalLine } from '../../journal/event.ts';
import type { Receipt } from '../../journal/events/delivery.ts';
import { PagedMap, PagedSet } from '../../support/pages.ts';

/** One ticket's way to one role. A launch counts the role's processes, so a higher one means a restart since. */
export interface Delivery {
  firstLaunch: number;
  receipt: { kind: Receipt; launch: number; digest: string; at: number } | null;
}

/** A role reads a batch in the turn that it begins, so only the latest are kept. */
const KEPT_BATCHES = 100;

export class DeliveryHistory {
  /** The tasks and questions whose reminders were used up, after which the person was told. */
  readonly unanswered = new PagedSet();
  readonly cancelled = new PagedSet();
  /** When the person released each ticket, until we have acted on that. */
  readonly releasedAt = new Map<string, number>();
  /** The host's id for the last prompt that each role took. */
  readonly lastSubmit = new Map<string, string>();
  /** The same for the last message that each role took in mid-turn. */
  readonly lastOffer = new Map<string, string>();
  /** The tickets of each recent prompt that had several, by the batch's id. */
  readonly batches = new Map<string, string[]>();
  private readonly nudges = new PagedMap<number>();
  private readonly lastPrompt = new Map<string, number>();
  private readonly byTicket = new PagedMap<Map<string, Delivery>>();
  private readonly launches = new Map<string, number>();
  private readonly prompted = new Set<string>();

  apply(line: JournalLine): void {
    if ('submit' in line && line.submit) this.lastSubmit.set(line.role, line.submit);
    if (line.type === 'launched') {
      this.launches.set(line.role, this.launchOf(line.role) + 1);
      this.prompted.delete(line.role);
    } else if (line.type === 'intent') {
      this.lastPrompt.set(line.role, Date.parse(line.at));
      if (line.batch)
        this.#keepBatch(
          line.batch,
          line.tickets.map(({ id }) => id),
        );
      for (const { id } of line.tickets) {
        this.#open(id, line.role);
        this.releasedAt.delete(id);
        // A task that was given up and goes out again, having been reopened, begins afresh.
        if (this.unanswered.delete(id)) this.nudges.delete(id);
      }
    } else if (line.type === 'released') {
      this.releasedAt.set(line.ticket, Date.parse(line.at));
    } else if (line.type === 'nudged') {
      this.nudges.set(line.ticket, this.nudgesFor(line.ticket) + 1);
    } else if (line.type === 'unanswered') {
      this.unanswered.add(line.ticket);
    } else if (line.type === 'cancelled') {
      for (const id of line.tickets) this.cancelled.add(id);
    } else if (line.type === 'uncancelled') {
      this.cancelled.delete(line.ticket);
    } else if (line.type === 'delivered') {
      const launch = this.launchOf(line.role);
      if (line.offer) this.lastOffer.set(line.role, line.offer);
      else this.prompted.add(line.role);
      for (const { id, digest } of line.tickets) {
        this.#open(id, line.role).receipt = { kind: line.receipt, launch, digest, at: Date.parse(line.at) };
      }
    }
  }

  get(ticket: string, role: string): Delivery | undefined {
    return this.byTicket.get(ticket)?.get(role);
  }

  /** The role that we last set out to give a ticket to. */
  holderOf(ticket: string): string | null {
    return [...(this.byTicket.get(ticket)?.keys() ?? [])].at(-1) ?? null;
  }

  nudgesFor(ticket: string): number {
    return this.nudges.get(ticket) ?? 0;
  }

  /** When we last set out to type anything into a role. */
  promptedAt(role: string): number {
    return this.lastPrompt.get(role) ?? 0;
  }

  launchOf(role: string): number {
    return this.launches.get(role) ?? 0;
  }

  /** Whether the role's present process has had a prompt from us. */
  wasPrompted(role: string): boolean {
    return this.prompted.has(role);
  }

  #keepBatch(id: string, tickets: string[]): void {
    this.batches.delete(id);
    this.batches.set(id, tickets);
    const [oldest = ''] = this.batches.keys();
    if (this.batches.size > KEPT_BATCHES) this.batches.delete(oldest);
  }

  #open(ticket: string, role: string): Delivery {
    const roles = this.byTicket.get(ticket) ?? new Map<string, Delivery>();
    const delivery = roles.get(role) ?? { firstLaunch: this.launchOf(role), receipt: null };
    this.byTicket.set(ticket, roles.set(role, delivery));
    return delivery;
  }
}
