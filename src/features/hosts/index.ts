// Only this file and its static imports are loaded for a team that has no host.
import type { Attention } from '../../api/status.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import { groupBy } from '../../support/collections.ts';
import type { Feature } from '../../team/live-team.ts';
import { HostHistory } from './history.ts';
import { BRIEF_OUTAGE_MS, relocateRoles } from './relocation.ts';

export { hostsInUse, noteHostInUse } from './hosts-in-use.ts';

export const loadRemoteMachine = (): Promise<typeof import('./remote-machine.ts')> => import('./remote-machine.ts');
export const loadHostCommands = (): Promise<typeof import('./without-team.ts')> => import('./without-team.ts');
export const loadOutbox = (): Promise<typeof import('./worker/outbox-client.ts')> =>
  import('./worker/outbox-client.ts');
export const loadOnHost = (): Promise<typeof import('./worker/main.ts')> => import('./worker/main.ts');

/** Runs roles on other machines. The server reaches each through a `Machine`, as it does this one. */
export const hosts: Feature = {
  fold: HostHistory,
  start: () => ({ duties: [relocateRoles] }),
  attention: (state) => outages(state).filter(({ since }) => state.now >= since + BRIEF_OUTAGE_MS),
};

function outages({ project, roles }: TeamState): Attention[] {
  const unreachable = roles.filter(({ state }) => state === 'unreachable');
  const byHost = groupBy(unreachable, ({ id }) => project.roles.find((role) => role.id === id)?.host);
  return [...byHost].flatMap(([host, views]) =>
    views
      .slice(0, 1)
      .map(({ id, why, since }) => ({ kind: 'role', key: `unreachable:${host}:${since}`, text: why, role: id, since })),
  );
}
