// What a command does on a host by itself, whether the team runs or not.
import { profileFor } from '../../agents/registry.ts';
import type { Project } from '../../config/project.ts';
import type { HostConfig } from '../../config/schema/hosts.ts';
import { messageOf } from '../../support/errors.ts';
import type { Checkouts } from '../../team/machine.ts';
import { connect } from './connect.ts';
import * as contract from './contract.ts';
import { hostText } from './pane-states.ts';
import { checkCommitOn } from './remote-checkouts.ts';
import { remotePrograms } from './remote-programs.ts';
import { WorkerLink } from './worker-link.ts';

export function commitChecker(project: Project, host: string): Checkouts['checkCommit'] {
  return (spare, order) => withLink(project, host, (link) => checkCommitOn(link, spare, order));
}

/** Ends all of the team's processes on a host. */
export async function stopHost(root: string, name: string, host: HostConfig): Promise<void> {
  const { rpc } = await connect({ root, config: { hosts: { [name]: host } } }, name, 'stop');
  rpc.close();
}

/** Reaches a host, and says what it has, or else all that its roles lack there. */
export function examineHost(project: Project, host: string): Promise<{ ok: boolean; detail: string }> {
  return withLink(project, host, async (link) => {
    const versions = hostText.parse(await link.request(contract.describe, undefined));
    const programs = remotePrograms(link, async () => {});
    const players = project.roles
      .filter((role) => role.host === host)
      .flatMap((role) => [role, ...(role.fallback ? [{ ...role, agent: role.fallback }] : [])]);
    const faults = new Set<string>();
    for (const role of players) {
      const { command, install } = profileFor(role.agent, project.config.agents);
      if (!(await programs.isInstalled(role)))
        faults.add(
          `"${command[0]}" was not found there. ${install ? `Install it with \`${install}\`, or name` : 'Name'} its folder under the host's \`path\`.`,
        );
    }
    const agents = [...new Set(players.map(({ agent }) => agent))];
    return {
      ok: faults.size === 0,
      detail: faults.size > 0 ? [...faults].join(' ') : [versions, ...agents].join(', '),
    };
  }).catch((error) => ({ ok: false, detail: messageOf(error) }));
}

/** Fails at once if the first try does. */
async function withLink<Result>(
  project: Project,
  host: string,
  work: (link: WorkerLink) => Promise<Result>,
): Promise<Result> {
  const link = new WorkerLink(host, () => project);
  try {
    await link.acrossOutages(async () => {}, 0);
    return await work(link);
  } finally {
    link.close();
  }
}
