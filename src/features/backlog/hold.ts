import type { Hold } from '../../routing/holds.ts';
import { BacklogHistory } from './history.ts';
import { requestOf } from './request.ts';

/** The item of a run that has stopped gets no further, so that stopping ends the spending. */
export const stoppedRun: Hold = (entry, { board, history }) => {
  const { active, attempts } = history.of(BacklogHistory);
  if (active || entry.kind !== 'task' || history.tickets.released.has(entry.id)) return null;
  if (!attempts.some((attempt) => requestOf(attempt, board)?.thread === entry.thread)) return null;
  return { reason: 'held', detail: 'its run is stopped; agentteam run goes on with it' };
};
