import { messageOf } from '../../support/errors.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';
import type { RoleRunner } from '../../team/role-runner.ts';
import { switchRole } from '../../team/switch-role.ts';

/** An agent also reads as working while it retries a refused request, but not for this long. */
const RECOVERED_AFTER_MS = 5 * 60_000;

/** Each role's latest try at its fallback. There is one each time that it meets its limit, at the time `since`. */
type Tries = Map<string, { since: number; over: boolean }>;

/** Journals each usage limit or error and its end, and moves a role that has a fallback to that agent. */
export function followLimits(): Duty {
  const tries: Tries = new Map();
  return (team, { roles, project, history, now }) => {
    for (const { id: role, agent, state, since, why } of roles) {
      const runner = team.runners.get(role);
      if (!runner || tries.get(role)?.over === false) continue;
      const fallback = project.config.roles[role]?.fallback;
      const known = history.roles.limitedSince.has(role);
      const errored = history.roles.erroredSince.has(role);
      const over = state === 'idle' || (state === 'working' && now - since > RECOVERED_AFTER_MS);
      if (state === 'limited' && fallback && fallback !== agent && tries.get(role)?.since !== since) {
        void fallBack(team, runner, fallback, tries);
      } else if (state === 'limited') {
        if (!known) team.record({ type: 'limited', role });
      } else if (state === 'error') {
        if (!errored) team.record({ type: 'errored', role, why });
      } else if ((known || errored) && over) {
        team.record({ type: 'recovered', role, goOn: runner.workedAt < runner.limitedAt });
      }
    }
  };
}

async function fallBack(team: LiveTeam, runner: RoleRunner, fallback: string, tries: Tries): Promise<void> {
  const { id: role, agent, since } = runner.view;
  tries.set(role, { since, over: false });
  try {
    await switchRole(team, runner, { agent: fallback }, `${agent} reached its usage limit`);
    const back = `\`agentteam switch ${role}\` moves it back.`;
    const text = `${role} reached the usage limit of ${agent}, and goes on with ${fallback}. ${back}`;
    team.tell({ key: `fallback:${role}:${since}`, text, role });
  } catch (error) {
    const toldBefore = team.store.getState().history.roles.limitedSince.has(role);
    const text = `${role} cannot move to its fallback, ${fallback}. ${messageOf(error)}`;
    if (!toldBefore) team.tell({ key: `no-fallback:${role}:${since}`, text, role });
  } finally {
    tries.set(role, { since, over: true });
    team.wake();
  }
}
