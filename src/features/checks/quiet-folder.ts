import type { Entry } from '../../board/entry.ts';
import { claimOf } from '../../board/rulings.ts';
import type { Project, Role } from '../../config/project.ts';
import type { Hold } from '../../routing/holds.ts';
import { rolesOf } from '../../routing/rules.ts';
import { reaches } from '../../tickets/address.ts';
import { CheckHistory } from './history.ts';

/** The role in whose folder a task is checked. */
export function checkedRole(task: Entry, project: Project): Role | undefined {
  const candidates = rolesOf(task, project);
  return candidates.find(({ id }) => reaches(claimOf(task).ticket.from, id)) ?? candidates[0];
}

export function sharesFolder({ roles }: Project, { folder }: Role, other: string): boolean {
  return roles.some((role) => role.id === other && role.folder === folder);
}

/** Once a colleague's edits have spoilt a check, no new turn begins in that folder. A busy team would spoil every try. */
export const folderBeingChecked: Hold = (entry, { project, board, history }) => {
  for (const { ticket, crowded } of history.of(CheckHistory).rechecks.values()) {
    const task = board.get(ticket);
    const role = crowded && task?.state === 'active' && task.pending && checkedRole(task, project);
    if (role && rolesOf(entry, project).some(({ folder }) => folder === role.folder))
      return { reason: 'check', detail: `the files must stay as they are until ${task.ticket.seq} has been checked` };
  }
  return null;
};
