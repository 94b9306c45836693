import type { ProjectState, TeamState } from '../../routing/plan-input.ts';
import { formatCount, formatDuration } from '../../support/amounts.ts';
import { plural } from '../../support/text.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { AccountHistory, type Bill, billOf } from '../accounts/index.ts';
import type { RunEnding } from './events.ts';
import type { BacklogRun } from './history.ts';

const MOST_FAILURES = 3;

export function billOfRun({ startedAt, ending }: BacklogRun, projectState: ProjectState): Bill {
  const end = ending?.at ?? Number.POSITIVE_INFINITY;
  return billOf(projectState.history.of(AccountHistory).turnsBetween(startedAt, end), projectState);
}

/** The limits that may stop a run in the middle of an item. */
export function overspent(run: BacklogRun, state: TeamState): RunEnding | null {
  if (run.ms !== undefined && state.now >= run.startedAt + run.ms)
    return { cause: 'limit', text: `It reached its limit of ${formatDuration(run.ms)}.` };
  if (run.tokens !== undefined && (billOfRun(run, state).tokens?.total ?? 0) >= run.tokens)
    return { cause: 'limit', text: `It reached its limit of ${formatCount(run.tokens)} tokens.` };
  return null;
}

/** The reasons not to begin another item, beside those that are in hand. */
export function reasonToBeginNoMore({ items, settled, failuresInARow }: BacklogRun, inHand: number): RunEnding | null {
  if (failuresInARow >= MOST_FAILURES) return { cause: 'failures', text: `${MOST_FAILURES} items in a row failed.` };
  if (items !== undefined && settled + inHand >= items)
    return { cause: 'limit', text: `It reached its limit of ${plural(items, 'item')}.` };
  return null;
}

/** Ends a run that is still on. The person hears of it, unless it was their doing. */
export function endRun(team: LiveTeam, run: BacklogRun, ending: RunEnding): void {
  if (run.ending) return;
  team.record({ type: 'run-ended', ...ending });
  const [headline] = ending.text.split('\n');
  const text = `The run of ${run.file} is over. ${headline} \`agentteam backlog\` shows each item.`;
  if (ending.cause !== 'stopped') team.tell({ key: endingKey(run), text });
}

/** Of the notice that a run is over. */
export function endingKey({ startedAt }: BacklogRun): string {
  return `run:${startedAt}`;
}
