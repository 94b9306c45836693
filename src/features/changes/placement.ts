import { setTimeout as sleep } from 'node:timers/promises';
import { type Entry, isUnfinished } from '../../board/entry.ts';
import { changeOf } from '../../board/system.ts';
import type { Placement } from '../../journal/events/roles.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import { boxTaken } from '../../routing/readiness.ts';
import type { Duty, LiveTeam, Preparation } from '../../team/live-team.ts';
import { taskBehind } from './attribution.ts';
import { isFromDo, isIsolated } from './change-branch.ts';

// A change from `do` is built in worktrees even if the team shares the checkout, and may ask for another agent.
// A role that takes one of its tasks is restarted to suit, and goes back afterwards.

/** While the role starts, the ticket stays its own. Otherwise each of its peers would be restarted for it in turn. */
const START_WAIT_MS = 30_000;
/** The next step, or a revision, often follows at once, and two restarts would be wasted. */
const STAY_MS = 2000;

export const moveRole: Preparation = async (team, runner, entry) => {
  const state = team.store.getState();
  const { id } = runner.role;
  const task = taskBehind(entry, id, state);
  const now = state.history.roles.placements.get(id) ?? {};
  const wanted = task && placementFor(task, id, state);
  if (!wanted || (wanted.worktree === now.worktree && wanted.agent === now.agent)) return true;
  await move(team, id, wanted);
  const deadline = Date.now() + START_WAIT_MS;
  while (runner.view.state === 'starting' && Date.now() < deadline) await sleep(20);
  return runner.view.state === 'idle';
};

/** Once no change needs it, a role is again what the config says, and the person can talk to it about their checkout. */
export const moveRolesBack: Duty = (team, state) => {
  const { placements } = state.history.roles;
  if (placements.size === 0) return;
  const open = [...state.board.values()].filter(isUnfinished);
  const isNeeded = open.some((task) => isIsolated(task, state));
  for (const view of state.roles) {
    const placement = placements.get(view.id);
    if (!placement || open.some(({ holder }) => holder === view.id) || (isNeeded && placement.worktree)) continue;
    if (open.some((task) => task.ticket.fields.agent === placement.agent && placement.agent)) continue;
    const isFree = view.state === 'exited' || (view.state === 'idle' && !boxTaken(view, state.now));
    if (!isFree) continue;
    if (state.now < view.since + STAY_MS) team.wake(view.since + STAY_MS);
    else team.inBackground(`move ${view.id} back`, () => move(team, view.id, {}));
  }
};

function placementFor(task: Entry, role: string, state: TeamState): Placement {
  const { project, history } = state;
  const request = changeOf(task);
  const asked = request && isFromDo(request) ? request.ticket.fields.agent : undefined;
  const own = project.roles.find(({ id }) => id === role)?.agent;
  const { agent: current } = history.roles.placements.get(role) ?? {};
  const agent = typeof asked === 'string' && asked !== own ? asked : undefined;
  return {
    worktree: (project.config.isolation === 'shared' && isIsolated(task, state)) || undefined,
    // A task that is under way stays with whoever the role was switched to, as at a usage limit.
    agent: task.holder === role && agent && !current ? undefined : agent,
  };
}

async function move(team: LiveTeam, role: string, placement: Placement): Promise<void> {
  team.record({ type: 'moved', role, ...placement });
  await team.restart(role, { fresh: false });
}
