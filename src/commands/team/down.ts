import * as z from 'zod';
import { stopTeam } from '../../api/client.ts';
import { WorkingSet } from '../../board/working-set.ts';
import { hostsOf, type Project } from '../../config/project.ts';
import { FEATURES } from '../../features/all.ts';
import { loadHostCommands } from '../../features/hosts/index.ts';
import { loadProject } from '../../features/load.ts';
import { messageOf } from '../../support/errors.ts';
import { requireRoot } from '../../support/project-root.ts';
import { defineCommand } from '../../team/command.ts';
import { endProcesses } from '../../terminal/processes.ts';

export const down = defineCommand({
  name: 'down',
  summary: 'Stop the team and every process that it started',
  where: 'anywhere',
  personOnly: true,
  input: z.object({}),
  async run(_, { cwd }) {
    const root = requireRoot(cwd);
    const stopped = await stopTeam(root);
    if (!stopped) await endLeftovers(root);
    const unreachable = await stopHosts(root);
    return { stopped, ...(unreachable.length > 0 && { unreachable }) };
  },
  print: ({ stopped, unreachable = [] }) =>
    [
      stopped ? 'The team has stopped. Its tickets are kept.' : 'The team was not running.',
      ...unreachable.map(
        ({ host, why }) => `${host} could not be reached, so its agents may still run. Run this again later. ${why}`,
      ),
    ].join('\n'),
  failed: ({ unreachable }) => unreachable !== undefined,
});

/** The server has tried too, but it may have been killed, or its link may have been down. */
async function stopHosts(root: string): Promise<{ host: string; why: string }[]> {
  let project: Project;
  try {
    project = loadProject(root);
  } catch {
    // A mistake in the config must not keep a team from stopping.
    return [];
  }
  const stop = async (host: string): Promise<{ host: string; why: string }[]> =>
    (await loadHostCommands()).stopHost(project, host).then(
      () => [],
      (error) => [{ host, why: messageOf(error) }],
    );
  return (await Promise.all(hostsOf(project).map(stop))).flat();
}

/** A team that was killed has left its agents and checks behind, and there may be no next one to end them. */
async function endLeftovers(root: string): Promise<void> {
  const { roles, shell } = new WorkingSet(loadProject(root).workspace, FEATURES).history;
  await Promise.all([...roles.leftoversIn(root), ...shell.leftoversIn(root)].map((mark) => endProcesses(mark)));
}
