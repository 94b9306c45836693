import { threadOf } from '../../board/entry.ts';
import type { Hold } from '../../routing/holds.ts';
import { formatCount } from '../../support/amounts.ts';
import { AccountHistory, NOTHING } from './history.ts';
import { totalOf, turnsByThread } from './totals.ts';

/** Holds the next task of a thread that has used its tokens. Releasing one then gives it the same allowance again. */
export const overspentThread: Hold = (task, input) => {
  const { project, board, history } = input;
  const limit = project.config.limits.thread_tokens;
  if (task.kind !== 'task' || task.holder || limit === null) return null;
  const turns = turnsByThread(input).get(task.thread) ?? [];
  const usedBetween = (from: number, to: number): number =>
    turns.reduce((sum, { turn, spent = NOTHING }) => sum + (turn >= from && turn < to ? totalOf(spent) : 0), 0);
  if (usedBetween(0, Number.POSITIVE_INFINITY) < limit) return null;
  let renewedAt = 0;
  const releases = threadOf(board, task).flatMap(({ id }) => history.of(AccountHistory).releases.get(id) ?? []);
  for (const at of releases.sort((a, b) => a - b)) if (usedBetween(renewedAt, at) >= limit) renewedAt = at;
  if (usedBetween(renewedAt, Number.POSITIVE_INFINITY) < limit) return null;
  return { reason: 'budget', detail: `its thread has passed ${formatCount(limit)} tokens; release it to go on` };
};
