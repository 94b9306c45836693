import type { Board, Entry } from '../../board/entry.ts';
import { stepMarkOf } from '../../board/system.ts';
import { rulesFor } from '../../routing/rules.ts';
import type { Preparation } from '../../team/live-team.ts';
import { WorkflowHistory } from './history.ts';

/** Starts a new conversation for a task that asks for one. A repair, or a task that is resumed, keeps its own. */
export const freshConversation: Preparation = async (team, { role }, task) => {
  const state = team.store.getState();
  if (task.kind !== 'task' || task.holder || task.continues || !state.history.of(WorkflowHistory).used.has(role.id))
    return true;
  if (!rulesFor(task, role, state).fresh && !isFirstOfFreshRun(task, role.id, state.board)) return true;
  await team.restart(role.id, { fresh: true });
  team.record({ type: 'freshened', role: role.id, ticket: task.id });
  return false;
};

function isFirstOfFreshRun(task: Entry, role: string, board: Board): boolean {
  const run = board.get(stepMarkOf(task)?.run ?? '');
  return run?.ticket.fields.fresh === true && !run.children.some(({ holder }) => holder === role);
}
