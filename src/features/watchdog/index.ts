import type { Feature } from '../../team/live-team.ts';
import { raiseConcerns } from './concerns.ts';
import { watchdogLimits } from './config.ts';
import { overlongThread } from './loop-breaker.ts';
import { remindRoles } from './reminders.ts';
import { followLimits } from './usage-limits.ts';

/** Keeps roles at work: it reminds them, waits out usage limits, breaks loops, and tells the person of the rest. */
export const watchdog: Feature = {
  limits: watchdogLimits,
  holds: [overlongThread],
  start: () => ({ duties: [followLimits(), remindRoles, raiseConcerns] }),
};
