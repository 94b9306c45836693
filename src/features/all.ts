import type { Feature } from '../team/live-team.ts';
import { accounts } from './accounts/index.ts';
import { approvals } from './approvals/index.ts';
import { backlog } from './backlog/index.ts';
import { changes } from './changes/index.ts';
import { checks } from './checks/index.ts';
import { hosts } from './hosts/index.ts';
import { inbox } from './inbox/index.ts';
import { memory } from './memory/index.ts';
import { notify } from './notify/index.ts';
import { pools } from './pools/index.ts';
import { review } from './review/index.ts';
import { watchdog } from './watchdog/index.ts';
import { workflows } from './workflows/index.ts';

/** Every feature. Their duties, holds, verifiers and changes to the board apply in this order. */
export const FEATURES: readonly Feature[] = [
  // First, so that a turn is counted before a limit on tokens is judged.
  accounts,
  // Before checks, because a reply from before the approval is no claim to check.
  approvals,
  checks,
  // After checks, because a step ends by its check's result.
  workflows,
  // After checks, so that only checked work lands.
  changes,
  // After workflows, because an item ends by its run's result.
  backlog,
  // After all that writes tickets, so that a role with new work gets no reminder.
  watchdog,
  pools,
  memory,
  review,
  hosts,
  // After changes, whose part of the status it reads.
  inbox,
  // Last, so that it sends what the others found in this round.
  notify,
];
