import { type Entry, threadOf } from '../../board/entry.ts';
import { changeOf, tasksWithin } from '../../board/system.ts';
import type { Project, Role } from '../../config/project.ts';
import { SOLO } from '../../config/solo.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { rulesFor } from '../../routing/rules.ts';
import { until } from '../../support/polling.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import type { RoleRunner } from '../../team/role-runner.ts';
import { ConversationHistory } from './history.ts';

/** While the role starts, the ticket stays its own. Otherwise each of its peers would be restarted for it in turn. */
const START_WAIT_MS = 30_000;

/**
 * Puts a role in the right conversation for `entry`, which is `task` or goes on with it: a new one for a new change or a
 * `fresh` task, and the old one for a change that comes back. The restart also ends all that the role had left running.
 * Returns whether the role is ready for the ticket.
 */
export async function switchConversation(
  team: LiveTeam,
  runner: RoleRunner,
  entry: Entry,
  task: Entry | undefined,
): Promise<boolean> {
  const move = task && !runner.agent.collects && moveFor(team.store.getState(), runner, entry, task);
  if (!move) return true;
  const role = runner.role.id;
  await team.restart(role, move);
  if (move.fresh) team.record({ type: 'freshened', role, ticket: task.id });
  await until(() => runner.view.state !== 'starting', START_WAIT_MS);
  return runner.view.state === 'idle';
}

/** How to restart the role, or null if its present conversation is the right one. */
function moveFor(
  state: ProjectState,
  { role, profile, view }: RoleRunner,
  entry: Entry,
  task: Entry,
): { fresh: boolean; conversation?: string } | null {
  const { project, board, history } = state;
  const { recent, ofTicket, launched } = history.of(ConversationHistory);
  const present = launched.get(role.id) ?? '';
  // Notes alone, such as those from `tell`, are meant for the work to come. A deleted ticket may have been a task.
  const hasHadTask = recent.get(present)?.some((id) => (board.get(id)?.kind ?? 'task') === 'task') ?? false;
  const fresh = hasHadTask || view.personsTurnAt !== null ? { fresh: true } : null;
  // A repair, or a task that is resumed, keeps its conversation.
  if (entry === task && !task.holder && rulesFor(task, role, state).fresh) return fresh;
  if (!keepsApart(task, role, project)) return null;
  // It was given a new conversation in the middle of this task, as by `restart --fresh`.
  if (task.holder === role.id && !hasHadTask) return null;

  const request = changeOf(task);
  // Outside a workflow, a thread stands for a change.
  const tasks = request ? tasksWithin(request) : threadOf(board, task).filter((other) => !changeOf(other));
  const own = tasks.flatMap(
    ({ id, holder, kind }) => (kind === 'task' && holder === role.id && ofTicket.get(id)) || [],
  );
  if (own.includes(present)) return null;
  const earlier = history.roles.conversations.get(own.at(-1) ?? '');
  const resumes = profile.findConversation && earlier?.agent === role.agent && earlier.folder === role.folder;
  return resumes ? { fresh: false, conversation: earlier.id } : fresh;
}

/** Whether a role gives the change of this task a conversation of its own. */
function keepsApart(task: Entry, role: Role, { roles, config }: Project): boolean {
  if (role.pool) return true;
  const request = changeOf(task);
  if (!request) return false;
  const { fresh, via, workflow } = request.ticket.fields;
  // The lead's conversation is the person's. Only a backlog, or work that the lead does alone, may end it.
  if (role.id === roles[0]?.id && roles.length > 1) return fresh === true && (via !== 'do' || workflow === SOLO);
  // Beside a pool, the tester too goes from one change to another.
  return fresh === true || (config.isolation === 'worktree' && roles.some(({ pool }) => pool));
}
