import { z } from 'zod';
import { duration } from '../../config/schema/values.ts';

export const checkLimits = {
  rounds: z
    .number()
    .int()
    .positive()
    .default(3)
    .describe('Tries at a check, and rounds of a workflow, before the work has failed'),
  check: duration.prefault('10m').describe('A check that takes longer has failed'),
  checks: z.number().int().positive().optional().describe('How many checks run at once. Any number when absent'),
};

declare module '../../config/schema/config.ts' {
  interface Limits extends Values<typeof checkLimits> {}
}
