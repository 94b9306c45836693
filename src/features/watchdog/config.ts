import * as z from 'zod';
import { duration } from '../../config/schema/values.ts';

/** The keys under `limits` that bound how long a role may be idle or stall. */
export const watchdogLimits = {
  nudge_after: duration.prefault('2m').describe('how long a role may rest with a task in hand before it is reminded'),
  nudges: z
    .number()
    .int()
    .min(0)
    .default(3)
    .describe('how many reminders it gets before you are told and its queue moves on'),
  background_wait: duration
    .prefault('10m')
    .describe('the same for a role that has left a command running for its task. It doubles after each reminder'),
  stall: duration.prefault('10m').describe('how long a working role may print nothing before you are told'),
  limit_retry: duration
    .prefault('10m')
    .describe(
      'how often a role is asked to go on at a usage limit with no stated end, and the longest wait after an error',
    ),
  thread_tasks: z
    .number()
    .int()
    .positive()
    .nullable()
    .default(50)
    .describe('A thread with more tasks is held until you release it'),
};

declare module '../../config/schema/config.ts' {
  interface Limits extends Values<typeof watchdogLimits> {}
}
