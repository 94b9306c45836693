import type { JournalLine } from '../../journal/event.ts';
import type { Spent, Work } from './events.ts';

/** A role's work from rest to rest, with its pieces added up. */
export interface WorkedTurn extends Work {
  ms: number;
  /** When it was last seen working. */
  end: number;
}

export const NOTHING: Spent = { input: 0, cached: 0, output: 0, cost: null };

export function addSpent(a: Spent, b: Spent): Spent {
  const cost = a.cost === null && b.cost === null ? null : (a.cost ?? 0) + (b.cost ?? 0);
  return { input: a.input + b.input, cached: a.cached + b.cached, output: a.output + b.output, cost };
}

/** What the journal says of time and tokens. */
export class AccountHistory {
  readonly turns: WorkedTurn[] = [];
  /** Each role's latest turn. */
  readonly latest = new Map<string, WorkedTurn>();
  /** What has been counted of each conversation. One that is absent keeps no records that we can read. */
  readonly counted = new Map<string, Spent>();
  /** When each ticket first reached a role. */
  readonly receivedAt = new Map<string, number>();
  readonly releases: { ticket: string; at: number }[] = [];
  /** Changes whenever a total may have. */
  revision = 0;
  readonly #byName = new Map<string, WorkedTurn>();

  apply(line: JournalLine): void {
    if (line.type === 'worked') this.#add(line, Date.parse(line.at));
    else if (line.type === 'released') this.releases.push({ ticket: line.ticket, at: Date.parse(line.at) });
    else if (line.type === 'delivered') {
      for (const { id } of line.tickets) if (!this.receivedAt.has(id)) this.receivedAt.set(id, Date.parse(line.at));
    }
  }

  #add({ role, agent, model, conversation, turn: start, ticket, ms, spent }: Work, at: number): void {
    const name = `${role} ${start}`;
    let turn = this.#byName.get(name);
    if (!turn) {
      turn = { role, agent, model, conversation, turn: start, ms: 0, end: start };
      this.#byName.set(name, turn);
      this.turns.push(turn);
      this.latest.set(role, turn);
    }
    this.revision++;
    turn.ticket = ticket ?? turn.ticket;
    if (ms) Object.assign(turn, { ms: turn.ms + ms, end: at });
    if (!spent) return;
    turn.spent = addSpent(turn.spent ?? NOTHING, spent);
    this.counted.set(conversation, addSpent(this.counted.get(conversation) ?? NOTHING, spent));
  }
}
