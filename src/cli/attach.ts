import type { Client } from '../api/client.ts';
import { UserError } from '../support/errors.ts';
import { findRoot } from '../support/project-root.ts';
import type { TuiOptions } from '../tui/run.ts';
import { hasTerminal, loadTui } from './terminal.ts';

/** Shows the team in this terminal, and then says how that ended. */
export async function attach(client: Client, options: TuiOptions): Promise<void> {
  const { runTui } = await loadTui();
  const ending = await runTui(client, options);
  if (ending === 'lost') throw new UserError('The team has gone. `agentteam tui` starts it again; no ticket is lost.');
  process.stdout.write(
    ending === 'stopped' ? 'The team has stopped.\n' : 'Detached. The team works on; `agentteam tui` brings it back.\n',
  );
}

/**
 * The everyday case, a bare `agentteam` on a running team, needs none of the command table, and loading that would
 * be a third of the wait for the first frame. Returns false in any other case.
 */
export async function attachAtOnce(args: string[]): Promise<boolean> {
  const bare = args.length === 0 || (args.length === 1 && args[0] === 'tui');
  const root = bare && hasTerminal() && !process.env.AGENTTEAM_ROLE && findRoot(process.cwd());
  const client = root && (await (await import('../api/client.ts')).connect(root));
  if (client) await attach(client, {});
  return Boolean(client);
}
