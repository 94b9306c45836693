import type { Board } from '../../board/entry.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { groupBy } from '../../support/collections.ts';
import type { Spent } from './events.ts';
import { AccountHistory, addSpent, NOTHING, type WorkedTurn } from './history.ts';

/** What some turns used. Null is unknown. `partial` means that some of the turns are unknown, so it is at least this. */
export interface Bill {
  tokens: { input: number; cached: number; output: number; total: number; partial: boolean } | null;
  cost: { dollars: number; partial: boolean } | null;
}

/** The whole journal's bill, and that of each thread which has had a turn and is not archived. */
export interface Totals extends Bill {
  threads: Record<string, Bill>;
}

const MILLION = 1e6;

export function billOf(turns: readonly WorkedTurn[], { project, history }: ProjectState): Bill {
  const known = turns.filter(({ conversation }) => history.of(AccountHistory).counted.has(conversation));
  const sum = known.reduce((all, { spent = NOTHING }) => addSpent(all, spent), NOTHING);
  const costs = known.flatMap(({ spent = NOTHING, conversation, agent, model = agent }) => {
    if (history.of(AccountHistory).counted.get(conversation)?.cost !== null) return spent.cost ?? 0;
    const price = project.config.prices[model] ?? project.config.prices[agent];
    if (!price) return [];
    const { input, output, cached = input } = price;
    return (spent.input * input + spent.cached * cached + spent.output * output) / MILLION;
  });
  const { input, cached, output } = sum;
  const dollars = Math.round(costs.reduce((all, cost) => all + cost, 0) * MILLION) / MILLION;
  return {
    tokens:
      known.length > 0 ? { input, cached, output, total: totalOf(sum), partial: known.length < turns.length } : null,
    cost: costs.length > 0 ? { dollars, partial: costs.length < turns.length } : null,
  };
}

export function totalOf({ input, cached, output }: Spent): number {
  return input + cached + output;
}

interface Kept {
  revision: number;
  byThread: Map<string | undefined, WorkedTurn[]>;
}

const kept = new WeakMap<Board, Kept>();

/** Turns by the id of their thread, oldest first. */
export function turnsByThread({ board, history }: ProjectState): ReadonlyMap<string | undefined, WorkedTurn[]> {
  const accounts = history.of(AccountHistory);
  const before = kept.get(board);
  if (before?.revision === accounts.revision) return before.byThread;
  const byThread = groupBy(accounts.turns, ({ ticket }) => board.get(ticket ?? '')?.thread);
  kept.set(board, { revision: accounts.revision, byThread });
  return byThread;
}

export function totalsOf(projectState: ProjectState): Totals {
  const threads = [...turnsByThread(projectState)].flatMap(([id, turns]) =>
    id && !projectState.board.get(id)?.ticket.archived ? [[id, billOf(turns, projectState)]] : [],
  );
  return {
    ...billOf(projectState.history.of(AccountHistory).turns, projectState),
    threads: Object.fromEntries(threads),
  };
}
