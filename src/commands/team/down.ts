import * as z from 'zod';
import { connect } from '../../api/client.ts';
import * as contract from '../../api/contract.ts';
import { History } from '../../board/history.ts';
import { loadProject } from '../../features/load.ts';
import { readJournal } from '../../journal/journal.ts';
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
    const stopped = await stopServer(root);
    if (!stopped) await endLeftovers(root);
    return { stopped };
  },
  print: ({ stopped }) => (stopped ? 'The team has stopped. Its tickets are kept.' : 'The team was not running.'),
});

/** Stops a server of any version, and returns once it has ended. False means that none was running. */
export async function stopServer(root: string): Promise<boolean> {
  const client = await connect(root);
  if (!client) return false;
  // The socket closes when the server's process ends, which may be before its answer is read.
  await Promise.all([client.rpc.sendRequest(contract.down).catch(() => {}), client.closed]);
  return true;
}

/** A server that was killed has left its agents and checks behind, and there may be no next one to end them. */
async function endLeftovers(root: string): Promise<void> {
  const { roles, shell } = new History(readJournal(loadProject(root).workspace.journal).lines, []);
  await Promise.all([...roles.leftoversIn(root), ...shell.leftoversIn(root)].map((mark) => endProcesses(mark)));
}
