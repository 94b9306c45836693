import * as z from 'zod';
import { stopTeam } from '../../api/client.ts';
import { savedConfigCopy } from '../../api/config-copy.ts';
import { UNFINISHED_STOP } from '../../api/contract.ts';
import { requireRoot } from '../../api/current-root.ts';
import { WorkingSet } from '../../board/working-set.ts';
import { hostsOf } from '../../config/project.ts';
import type { HostConfig } from '../../config/schema/hosts.ts';
import { FEATURES } from '../../features/all.ts';
import { finishStop, lastProject } from '../../features/finish-stop.ts';
import { hostsInUse, loadHostCommands, noteHostInUse } from '../../features/hosts/index.ts';
import { loadProject } from '../../features/load.ts';
import { messageOf } from '../../support/errors.ts';
import { defineCommand } from '../../team/command.ts';
import { endProcesses } from '../../terminal/processes.ts';

export const down = defineCommand({
  name: 'down',
  summary: 'Stop the team and every process that it started',
  where: 'anywhere',
  personOnly: true,
  input: z.object({}),
  async run(_, { cwd }) {
    // A team that was killed is found even while git has taken its config away.
    const root = requireRoot(cwd, (folder) => savedConfigCopy(folder) !== null);
    const stopped = await stopTeam(root);
    if (!stopped) await endLeftovers(root);
    const warning = await finishStop(root).then(
      () => null,
      (error) => `${UNFINISHED_STOP} ${messageOf(error)}`,
    );
    const unreachable = await stopHosts(root);
    return { stopped, ...(warning !== null && { warning }), ...(unreachable.length > 0 && { unreachable }) };
  },
  print: ({ stopped, warning, unreachable = [] }) =>
    [
      stopped ? 'The team has stopped. Its tickets are kept.' : 'The team was not running.',
      ...(warning ? [warning] : []),
      ...unreachable.map(
        ({ host, why, dropped }) =>
          `${host} could not be reached, so its agents may still run. ${dropped ? 'To try again, give it a role in the config first.' : 'Run this again later.'} ${why}`,
      ),
    ].join('\n'),
  failed: ({ unreachable }) => unreachable !== undefined,
});

interface Unreached {
  host: string;
  why: string;
  /** The config no longer has it, so it is not tried again. */
  dropped?: true;
}

/** The server has tried too, but it may have been killed, or its link may have been down. */
async function stopHosts(root: string): Promise<Unreached[]> {
  const configured = configuredHosts(root);
  const inUse = hostsInUse(root);
  const stop = async ([host, settings]: [string, HostConfig]): Promise<Unreached[]> => {
    const dropped = configured !== null && !Object.hasOwn(configured, host);
    const { stopHost } = await loadHostCommands();
    const why = await stopHost(root, host, settings).then(() => null, messageOf);
    // A host that is gone for good must not make every later `down` fail.
    if (Object.hasOwn(inUse, host) && (why === null || dropped)) noteHostInUse(root, host, undefined);
    return why === null ? [] : [{ host, why, ...(dropped && { dropped }) }];
  };
  return (await Promise.all(Object.entries({ ...inUse, ...configured }).map(stop))).flat();
}

/** The hosts that have a role, or null if the config has a mistake, which must not keep a team from stopping. */
function configuredHosts(root: string): Record<string, HostConfig> | null {
  try {
    const project = loadProject(root);
    const used = hostsOf(project);
    return Object.fromEntries(Object.entries(project.config.hosts).filter(([name]) => used.includes(name)));
  } catch {
    return null;
  }
}

/** A team that was killed has left its agents and checks behind, and there may be no next one to end them. */
async function endLeftovers(root: string): Promise<void> {
  const { roles, shell } = new WorkingSet(lastProject(root).workspace, FEATURES).history;
  await Promise.all([...roles.leftoversIn(root), ...shell.leftoversIn(root)].map((mark) => endProcesses(mark)));
}
