import type { Pipeline, StepState } from '../../features/workflows/index.ts';
import { oneLine } from '../../support/text.ts';
import { style, wrap } from '../styled-text.ts';

const STEPS: Record<StepState, (id: string) => string> = {
  done: (id) => `${style.green('✓')}${style.dim(id)}`,
  running: (id) => style.cyan(`●${id}`),
  failed: (id) => style.red(`✗${id}`),
  skipped: (id) => style.dim(`–${id}`),
  'to-come': (id) => style.dim(`○${id}`),
};

/** A run's steps in their order, and its round once work has been sent back. */
export function pipelineText({ steps, round }: Pipeline, width: number): string[] {
  const words = steps.map(({ id, state }) => STEPS[state](oneLine(id)));
  return wrap([...words, ...(round > 1 ? [`round ${round}`] : [])].join(' '), width);
}
