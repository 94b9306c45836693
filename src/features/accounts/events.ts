import type { AgentChoice } from '../../journal/events/roles.ts';

/** Tokens from an agent's own records. `input` leaves out `cached`. */
export interface Spent {
  input: number;
  cached: number;
  output: number;
  /** In US dollars, if the agent itself reports it. */
  cost: number | null;
}

/** A piece of one turn. The pieces add up, so a server that is killed loses little and counts nothing twice. */
export interface Work extends AgentChoice {
  role: string;
  conversation: string;
  /** When the turn began, which names it. */
  turn: number;
  /** What the turn is for, as far as that is known by now. */
  ticket?: string;
  ms?: number;
  spent?: Spent;
}

type AccountEvent = { type: 'worked' } & Work;

declare module '../../journal/event.ts' {
  interface JournalEvents {
    accounts: AccountEvent;
  }
}
