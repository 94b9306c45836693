import { type Board, type Entry, withReplies } from '../../board/entry.ts';
import { isRun, tasksWithin } from '../../board/system.ts';
import type { Project } from '../../config/project.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { groupBy } from '../../support/collections.ts';
import type { Spent } from './events.ts';
import { AccountHistory, addSpent, NOTHING, type Tally, type WorkedTurn } from './history.ts';

/** What some turns used. Null is unknown. `partial` means that some of the turns are unknown, so it is at least this. */
export interface Bill {
  tokens: { input: number; cached: number; output: number; total: number; partial: boolean } | null;
  cost: { dollars: number; partial: boolean } | null;
}

/** The whole journal's bill, and that of each thread of the working set which has had a turn and is not archived. */
export interface Totals extends Bill {
  threads: Record<string, Bill>;
  /** Each change's own part of those. A thread may hold several. */
  changes: Record<string, Bill>;
}

const MILLION = 1e6;

export function billOf(turns: readonly WorkedTurn[], { project, history }: ProjectState): Bill {
  const accounts = history.of(AccountHistory);
  const tallies = turns.map(({ agent, model, conversation, spent = NOTHING }) => ({
    agent,
    model,
    spent,
    turns: 1,
    known: accounts.knownOf(conversation),
  }));
  return billFor(tallies, project);
}

function billFor(tallies: Tally[], { config }: Project): Bill {
  const known = tallies.filter((tally) => tally.known !== 'nothing');
  const sum = known.reduce((all, { spent }) => addSpent(all, spent), NOTHING);
  const costs = known.flatMap(({ spent, known: what, agent, model = agent }) => {
    if (what === 'cost') return spent.cost ?? 0;
    const price = config.prices[model] ?? config.prices[agent];
    if (!price) return [];
    const { input, output, cached = input } = price;
    return (spent.input * input + spent.cached * cached + spent.output * output) / MILLION;
  });
  const { input, cached, output } = sum;
  const dollars = Math.round(costs.reduce((all, cost) => all + cost, 0) * MILLION) / MILLION;
  return {
    tokens:
      known.length > 0 ? { input, cached, output, total: totalOf(sum), partial: known.length < tallies.length } : null,
    cost: costs.length > 0 ? { dollars, partial: costs.length < tallies.length } : null,
  };
}

export function totalOf({ input, cached, output }: Spent): number {
  return input + cached + output;
}

interface Kept {
  revision: number;
  byThread: Map<string, WorkedTurn[]>;
}

const kept = new WeakMap<Board, Kept>();

/** The turns of each thread that the board lists, oldest first. */
export function turnsByThread({ board, history }: ProjectState): ReadonlyMap<string, WorkedTurn[]> {
  const accounts = history.of(AccountHistory);
  const before = kept.get(board);
  if (before?.revision === accounts.revision) return before.byThread;
  const threads = [...groupBy(board.values(), ({ thread }) => thread)];
  const byThread = new Map(threads.map(([thread, entries]) => [thread, accounts.turnsOf(entries.map(({ id }) => id))]));
  kept.set(board, { revision: accounts.revision, byThread });
  return byThread;
}

export function totalsOf(projectState: ProjectState): Totals {
  const { board, history, project } = projectState;
  const accounts = history.of(AccountHistory);
  const billsOf = (groups: Iterable<readonly [string, WorkedTurn[]]>): Record<string, Bill> =>
    Object.fromEntries(
      [...groups]
        .filter(([id, turns]) => turns.length > 0 && !board.get(id)?.ticket.archived)
        .map(([id, turns]) => [id, billOf(turns, projectState)]),
    );
  const runs = [...board.values()].filter(isRun);
  return {
    ...billFor([...accounts.tallies.values()], project),
    threads: billsOf(turnsByThread(projectState)),
    changes: billsOf(runs.map((run) => [run.id, accounts.turnsOf(idsWithin(run))])),
  };
}

function idsWithin(run: Entry): string[] {
  return tasksWithin(run)
    .flatMap(withReplies)
    .map(({ id }) => id);
}
