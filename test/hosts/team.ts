import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { initRepository } from '../git/repository.ts';
import { playingRoles } from '../git/team.ts';
import { FAR_HOME, installSsh, startOtherMachine } from '../support/other-machine.ts';
import { SCRIPTED_AGENT, scriptedRole } from '../support/role.ts';
import { makeTeam, type TeamOptions } from '../support/team.ts';
import { until } from '../support/wait.ts';

/** The scripted agent, as the other machines have it. */
export const FAR_AGENT = { ...SCRIPTED_AGENT, command: ['node', `${FAR_HOME}/agent.mjs`] };

/** A project in a repository, with a real sshd for each of `names`. Its team has not been started. */
export async function teamWithHosts({ config, ...options }: TeamOptions, names = ['big']) {
  const hosts = Object.fromEntries(names.map((name) => [name, { ssh: name }]));
  const made = makeTeam({
    ...options,
    config: { isolation: 'worktree', hosts, agents: { far: FAR_AGENT }, ...config },
  });
  const team = playingRoles(made);
  const started = await Promise.all(names.map((name) => startOtherMachine(team.base, name)));
  const machines = Object.fromEntries(names.map((name, index) => [name, started[index]]));
  installSsh(team.base, team.bin);
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail')
      console.log(readFileSync(join(team.root, 'ai_team/patrol_logs/server.log'), 'utf8'), await team.status());
    await Promise.all(started.map((machine) => machine.stop()));
  });
  return {
    ...team,
    machines,
    git: initRepository(team.root),
    /** A scripted agent on a host. */
    far: (id: string, host = names[0]) => scriptedRole(join(machines[host].home, 'scripts'), id),
    async waitForChange(id: string, state: string) {
      let seen: unknown;
      const probe = async () => {
        const change = (await team.status())?.changes.find((it) => it.id === id);
        seen = change;
        return change?.state === state && change;
      };
      return until(probe, () => `${id} to be ${state}: ${JSON.stringify([seen, team.journal().slice(-6)])}`, 100);
    },
  };
}
