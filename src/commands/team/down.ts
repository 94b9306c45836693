import * as z from 'zod';
import { stopTeam } from '../../api/client.ts';
import { WorkingSet } from '../../board/working-set.ts';
import { FEATURES } from '../../features/all.ts';
import { loadProject } from '../../features/load.ts';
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
    return { stopped };
  },
  print: ({ stopped }) => (stopped ? 'The team has stopped. Its tickets are kept.' : 'The team was not running.'),
});

/** A team that was killed has left its agents and checks behind, and there may be no next one to end them. */
async function endLeftovers(root: string): Promise<void> {
  const { roles, shell } = new WorkingSet(loadProject(root).workspace, FEATURES).history;
  await Promise.all([...roles.leftoversIn(root), ...shell.leftoversIn(root)].map((mark) => endProcesses(mark)));
}
