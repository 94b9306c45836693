import type { Entry } from '../../board/entry.ts';
import { claimOf } from '../../board/rulings.ts';
import type { Role } from '../../config/project.ts';
import type { Hold } from '../../routing/holds.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { rolesOf } from '../../routing/rules.ts';
import { reaches } from '../../tickets/address.ts';
import { CheckHistory } from './history.ts';

/** The role in whose folder a task is checked. */
export function checkedRole(task: Entry, { project, history }: ProjectState): Role | undefined {
  const candidates = rolesOf(task, project);
  const role = candidates.find(({ id }) => reaches(claimOf(task).ticket.from, id)) ?? candidates[0];
  return role && history.roles.effectiveRole(role);
}

export function sharesFolder({ project, history }: ProjectState, { folder }: Role, other: string): boolean {
  return project.roles.some((role) => role.id === other && history.roles.effectiveRole(role).folder === folder);
}

/** Once a colleague's edits have spoilt a check, no new turn begins in that folder. A busy team would spoil every try. */
export const folderBeingChecked: Hold = (entry, state) => {
  const { project, board, history } = state;
  for (const { ticket, crowded } of history.of(CheckHistory).rechecks.values()) {
    const task = board.get(ticket);
    const role = crowded && task?.state === 'active' && task.pending && checkedRole(task, state);
    if (role && rolesOf(entry, project).some(({ id }) => sharesFolder(state, role, id)))
      return { reason: 'check', detail: `the files must stay as they are until ${task.ticket.seq} has been checked` };
  }
  return null;
};
