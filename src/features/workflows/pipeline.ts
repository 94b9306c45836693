import type { PlanInput } from '../../routing/plan-input.ts';
import { type Run, requestsOf, runOf } from './run.ts';

export type StepState = 'done' | 'running' | 'failed' | 'skipped' | 'to-come';

/** A run as the tree and `status --json` show it. */
export interface Pipeline {
  /** The id of the request. */
  ticket: string;
  workflow: string;
  round: number;
  steps: { id: string; role: string | null; state: StepState }[];
}

export function pipelinesOf(state: PlanInput): Pipeline[] {
  return requestsOf(state)
    .flatMap((request) => runOf(request, state) ?? [])
    .map((run) => ({
      ticket: run.request.id,
      workflow: String(run.request.ticket.fields.workflow),
      round: run.progress.round,
      steps: run.workflow.steps.map(({ id, role }) => ({ id, role: role ?? null, state: stateOf(id, run) })),
    }));
}

function stateOf(id: string, { progress, request }: Run): StepState {
  if (progress.passed.has(id)) return 'done';
  if (progress.skipped.has(id)) return 'skipped';
  if (progress.failures.some(({ step }) => step === id)) return 'failed';
  return request.state !== 'cancelled' && progress.running.some((step) => step.id === id) ? 'running' : 'to-come';
}
