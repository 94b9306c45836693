import type { Feature } from '../../team/live-team.ts';
import { overspentThread } from './budget.ts';
import { report } from './commands/report.ts';
import { accountKeys, accountLimits } from './config.ts';
import { AccountHistory } from './history.ts';
import { meterRoles } from './meter.ts';
import { type Totals, totalsOf } from './totals.ts';

declare module '../../api/status.ts' {
  interface Status {
    usage: Totals;
  }
}

export { AccountHistory } from './history.ts';
export { reportOf } from './report.ts';
export type { Bill } from './totals.ts';
export { billOf } from './totals.ts';

/** Counts the time, tokens and money of each turn, and holds a thread that has spent too much. */
export const accounts: Feature = {
  config: accountKeys,
  limits: accountLimits,
  fold: AccountHistory,
  holds: [overspentThread],
  status: (state) => ({ usage: totalsOf(state) }),
  commands: { Team: [report] },
  start: meterRoles,
};
