import type { Feature } from '../../team/live-team.ts';
import { backlogCommand } from './commands/backlog.ts';
import { runStart, runStop } from './commands/control.ts';
import { draft } from './commands/draft.ts';
import { run } from './commands/run.ts';
import { backlogLimits } from './config.ts';
import { readPasses, suspendStoppedItem, workThroughBacklog } from './duties.ts';
import { BacklogHistory } from './history.ts';
import { stoppedRun } from './hold.ts';
import { type BacklogStatus, backlogStatusOf } from './overview.ts';

declare module '../../api/status.ts' {
  interface Status {
    /** Null for a project that has none. */
    backlog: BacklogStatus | null;
  }
}

export type { BacklogStatus, ItemState } from './overview.ts';

/** Works through a list of items unattended, and commits each one that passes. */
export const backlog: Feature = {
  limits: backlogLimits,
  fold: BacklogHistory,
  keeps: ({ ticket }, { history }) =>
    history.of(BacklogHistory).attempts.some(({ mark }) => mark === ticket.fields.key),
  holds: [stoppedRun],
  status: (state) => ({ backlog: backlogStatusOf(state) }),
  commands: { Workflows: [run, backlogCommand, draft, runStart, runStop] },
  start: () => ({ duties: [suspendStoppedItem, workThroughBacklog(), readPasses] }),
};
