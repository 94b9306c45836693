import { isUnfinished } from '../../board/entry.ts';
import { isOnDemand } from '../../config/project.ts';
import { boxTaken } from '../../routing/readiness.ts';
import type { Duty } from '../../team/live-team.ts';

/** Stops each role of a pool but the first, once neither a ticket nor the person has needed it for a while. */
export const stopIdleRoles: Duty = (team, { project, roles, board, now }) => {
  for (const view of roles) {
    const role = team.runners.get(view.id)?.role;
    if (!role || !isOnDemand(role) || view.state !== 'idle' || boxTaken(view, now)) continue;
    const due = Math.max(view.since, view.typedAt) + project.config.limits.pool_idle;
    if (now < due) team.wake(due);
    else if (![...board.values()].some((task) => task.holder === role.id && isUnfinished(task))) team.stopRole(role.id);
  }
};
