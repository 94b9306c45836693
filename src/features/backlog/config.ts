import { duration } from '../../config/schema/values.ts';

/** The keys under `limits` that pace `agentteam run`. */
export const backlogLimits = {
  park_after: duration
    .optional()
    .describe('how long run waits for you at a question, dialog or stall before it parks the item (default: stall)'),
  failure_pause: duration.prefault('5s').describe('how long run waits after a failure before it goes on'),
};

declare module '../../config/schema/config.ts' {
  interface Limits extends Values<typeof backlogLimits> {}
}
