// A pool keeps its size while one of its hosts is down: the roles that have no work there go to its other hosts.
import { isUnfinished } from '../../board/entry.ts';
import { hostsFor, isOnDemand, type Project, type Role, usualHostOf } from '../../config/project.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';

/** A link that is back within this time is not worth the person's attention, or moving a role. */
export const BRIEF_OUTAGE_MS = 20_000;

/** Moves one role in a round, since the plan then has a spare role, and may want no more. */
export const relocateRoles: Duty = (team, state) => {
  const { project, roles, now } = state;
  for (const role of project.roles) {
    if (!isOnDemand(role) || hostsFor(project, role.id).length < 2) continue;
    const view = roles.find(({ id }) => id === role.id);
    if ((view?.state !== 'stopped' && view?.state !== 'unreachable') || !isFree(team, state, role)) continue;
    const usual = usualHostOf(project, role);
    if (role.host !== usual && !team.machineOf(usual).panes.outage) return team.relocate(role.id, undefined);
    if (view.state === 'stopped') continue;
    const due = view.since + BRIEF_OUTAGE_MS;
    if (now < due) team.wake(due);
    const host = now >= due && standInFor(team, project, role);
    if (host && team.plan(state).missed.has(role.id)) {
      const text = `${role.id} was moved to ${host}, as ${role.host} was out of reach.`;
      team.tell({ key: `relocated:${role.id}:${view.since}`, text, role: role.id });
      return team.relocate(role.id, host);
    }
  }
};

/** An agent that has a task, or was last seen in a turn, may be at work behind the lost link. */
function isFree({ runners }: LiveTeam, { board, history }: TeamState, { id }: Role): boolean {
  const runner = runners.get(id);
  if (!runner || runner.view.taking || runner.agent.state.busySince !== null) return false;
  return !history.roles.paused.has(id) && ![...board.values()].some((task) => task.holder === id && isUnfinished(task));
}

/** The pool's least crowded host that is up. A role brings its files along, so it stays among hosts of equal trust. */
function standInFor(team: LiveTeam, project: Project, role: Role): string | undefined {
  const isTrusted = (host = ''): boolean | undefined => project.config.hosts[host]?.trusted;
  const load = (host: string): number => project.roles.filter((other) => other.host === host).length;
  return hostsFor(project, role.id)
    .filter((host) => !team.machineOf(host).panes.outage && isTrusted(host) === isTrusted(role.host))
    .sort((a, b) => load(a) - load(b))[0];
}
