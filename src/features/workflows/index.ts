import type { Feature } from '../../team/live-team.ts';
import { applyRuns } from './amend.ts';
import { start } from './commands/start.ts';
import { WorkflowHistory } from './history.ts';
import { announceRuns } from './outcomes.ts';
import { type Pipeline, pipelinesOf } from './pipeline.ts';
import { driveRuns } from './run-driver.ts';

declare module '../../api/status.ts' {
  interface Status {
    runs: Pipeline[];
  }
}

export { WorkflowHistory } from './history.ts';
export type { Pipeline, StepState } from './pipeline.ts';
export { noSuchWorkflow, requestRun, requireChange, stackedOn } from './request.ts';
export { buildersOf, mayRevise, revisionNote, unreadRevision } from './revisions.ts';
export { runOf } from './run.ts';
export { conclude, dueHandoffs, type RunningStep } from './run-driver.ts';

/** Takes a request through the steps that the config gives. */
export const workflows: Feature = {
  fold: WorkflowHistory,
  amend: applyRuns,
  status: (state) => ({ runs: pipelinesOf(state) }),
  commands: { Workflows: [start] },
  start: () => ({ duties: [driveRuns, announceRuns] }),
};
