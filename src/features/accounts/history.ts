import type { JournalLine } from '../../journal/event.ts';
import { append } from '../../support/collections.ts';
import { PagedList, PagedMap } from '../../support/pages.ts';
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

/** Turns added up. They have one agent and model, and the same is known of their conversations. */
export interface Tally {
  agent: string;
  model?: string;
  turns: number;
  spent: Spent;
  /** What the agent's own records give. */
  known: 'nothing' | 'tokens' | 'cost';
}

/** Turns are timed by their role's screen, and so reach the journal slightly out of order. */
const DISORDER_MS = 60_000;
const HOUR_MS = 3_600_000;

/** What the journal says of time and tokens. */
export class AccountHistory {
  readonly turns = new PagedList<WorkedTurn>();
  /** Each role's latest turn. */
  readonly latest = new Map<string, Work>();
  /** What has been counted of each conversation. One that is absent keeps no records that we can read. */
  readonly counted = new PagedMap<Spent>();
  /** All turns. */
  readonly tallies = new Map<string, Tally>();
  /** When each ticket first reached a role. */
  readonly receivedAt = new PagedMap<number>();
  /** When the person released each ticket. */
  readonly releases = new PagedMap<number[]>();
  /** Changes whenever a total may have. */
  revision = 0;
  /** These two hold places in `turns`. */
  private readonly byStart = new PagedMap<number>((key) => `hour ${Math.floor(Number.parseFloat(key) / HOUR_MS)}`);
  private readonly byTicket = new PagedMap<number[]>();
  /** Each conversation's share of `tallies`, by agent and model. */
  private readonly shares = new PagedMap<Map<string, Omit<Tally, 'known'>>>();

  apply(line: JournalLine): void {
    if (line.type === 'worked') this.#add(line, Date.parse(line.at));
    else if (line.type === 'released') append(this.releases, line.ticket, Date.parse(line.at));
    else if (line.type === 'delivered') {
      for (const { id } of line.tickets) if (!this.receivedAt.has(id)) this.receivedAt.set(id, Date.parse(line.at));
    }
  }

  /** The turns that these tickets began, oldest first. */
  turnsOf(tickets: string[]): WorkedTurn[] {
    const places = tickets.flatMap((id) =>
      (this.byTicket.get(id) ?? []).filter((at) => this.turns.at(at)?.ticket === id),
    );
    return [...new Set(places)].sort((a, b) => a - b).flatMap((at) => this.turns.at(at) ?? []);
  }

  /** The turns that began in a span of time. It costs what has happened since `from`. */
  turnsBetween(from: number, to: number): WorkedTurn[] {
    let start = this.turns.length;
    while (start > 0 && (this.turns.at(start - 1)?.end ?? 0) > from - DISORDER_MS) start--;
    return this.turns.slice(start).filter(({ turn }) => turn >= from && turn <= to);
  }

  knownOf(conversation: string): Tally['known'] {
    const counted = this.counted.get(conversation);
    return !counted ? 'nothing' : counted.cost === null ? 'tokens' : 'cost';
  }

  #add({ role, agent, model, conversation, turn: start, ticket, ms, spent }: Work, at: number): void {
    const name = `${start} ${role}`;
    const isNew = !this.byStart.has(name);
    if (isNew)
      this.byStart.set(name, this.turns.push({ role, agent, model, conversation, turn: start, ms: 0, end: start }));
    const place = this.byStart.get(name) ?? 0;
    const turn = this.turns.at(place);
    if (!turn) return;
    this.revision++;
    if (ticket && ticket !== turn.ticket) append(this.byTicket, ticket, place);
    turn.ticket = ticket ?? turn.ticket;
    if (isNew || this.latest.get(role)?.turn === start)
      this.latest.set(role, { role, agent, model, conversation, turn: start, ticket: turn.ticket });
    if (ms) Object.assign(turn, { ms: turn.ms + ms, end: at });
    if (spent) turn.spent = addSpent(turn.spent ?? NOTHING, spent);
    if (isNew || spent) this.#count(turn, isNew ? 1 : 0, spent);
  }

  /** What is known of a conversation holds for its earlier turns too, so its whole share may move to other tallies. */
  #count({ conversation, agent, model }: Work, turns: number, spent: Spent | undefined): void {
    this.#tally(conversation, -1);
    const shares = this.shares.get(conversation) ?? new Map<string, Omit<Tally, 'known'>>();
    const share = shares.get(`${agent} ${model}`) ?? { agent, model, turns: 0, spent: NOTHING };
    shares.set(`${agent} ${model}`, {
      ...share,
      turns: share.turns + turns,
      spent: addSpent(share.spent, spent ?? NOTHING),
    });
    this.shares.set(conversation, shares);
    if (spent) this.counted.set(conversation, addSpent(this.counted.get(conversation) ?? NOTHING, spent));
    this.#tally(conversation, 1);
  }

  #tally(conversation: string, sign: 1 | -1): void {
    const known = this.knownOf(conversation);
    for (const [name, { agent, model, turns, spent }] of this.shares.get(conversation) ?? []) {
      const key = `${known} ${name}`;
      const before = this.tallies.get(key) ?? { agent, model, known, turns: 0, spent: NOTHING };
      const { input, cached, output, cost } = spent;
      const signed = { input: sign * input, cached: sign * cached, output: sign * output, cost: cost && sign * cost };
      const after = { ...before, turns: before.turns + sign * turns, spent: addSpent(before.spent, signed) };
      if (after.turns > 0) this.tallies.set(key, after);
      else this.tallies.delete(key);
    }
  }
}
