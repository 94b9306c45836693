import type { Feature } from '../../team/live-team.ts';
import { applyChecks } from './amend.ts';
import { checkClaims } from './checking.ts';
import { checkLimits } from './config.ts';
import { CheckHistory } from './history.ts';
import { folderBeingChecked } from './quiet-folder.ts';
import { VERIFIERS } from './verifiers.ts';

export { awaitsRepair } from './amend.ts';
export { changedSince } from './checked-tree.ts';
export { findings } from './checking.ts';
export { CheckHistory } from './history.ts';
export { localCheckouts } from './local-checkouts.ts';
export { runCheck } from './run-check.ts';
export { hasSection } from './verifiers.ts';

/** Verifies each claim that a task is done, and sends a failure back for repair. */
export const checks: Feature = {
  limits: checkLimits,
  fold: CheckHistory,
  amend: applyChecks,
  holds: [folderBeingChecked],
  verifiers: VERIFIERS,
  start: () => ({ duties: [checkClaims] }),
};
