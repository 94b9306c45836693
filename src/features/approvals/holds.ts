import type { Hold } from '../../routing/holds.ts';
import type { PlanInput } from '../../routing/plan-input.ts';
import { rolesOf } from '../../routing/rules.ts';
import { isPerson, isSystem, reaches } from '../../tickets/address.ts';
import { AWAITS_APPROVAL, isApproved } from './approvals.ts';

/** A task from someone whom its role does not take tasks from. */
export const unacceptedSender: Hold = (task, { project, history }) => {
  const { from, to } = task.ticket;
  if (task.kind !== 'task' || task.holder || isPerson(from) || isSystem(from) || history.tickets.released.has(task.id))
    return null;
  const refusing = rolesOf(task, project).find(({ accepts }) => accepts?.every((address) => !reaches(address, from)));
  if (!refusing) return null;
  return {
    reason: 'held',
    detail: `${to} takes tasks only from ${[...(refusing.accepts ?? []), 'workflows'].join(', ')} and the person`,
  };
};

/** `release` does not lift this one. */
export const missingApproval: Hold = (task, { board, history }: PlanInput) => {
  const received = task.holder && history.deliveries.get(task.id, task.holder)?.receipt;
  if (!history.tickets.rulings.get(task.id)?.approve || task.continues || received || isApproved(task, board, history))
    return null;
  return AWAITS_APPROVAL;
};
