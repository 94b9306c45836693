import type { Client } from '../api/client.ts';
import { currentRoot } from '../api/current-root.ts';
import { UserError } from '../support/errors.ts';
import { isOlder } from '../support/install.ts';
import type { Ending } from '../tui/run.ts';
import { hasTerminal } from './terminal.ts';

interface AttachOptions {
  prefix?: string;
  readOnly?: boolean;
  review?: string;
}

/** Shows the team in this terminal until the person leaves or the team ends. */
export async function showTeam(root: string, client: Client, options: AttachOptions = {}): Promise<Ending> {
  const [{ runTui }, { keySources }] = await Promise.all([import('../tui/run.ts'), import('./key-sources.ts')]);
  const common = { readOnly: options.readOnly ?? false, keys: await keySources(options.prefix) };
  let ending = await runTui(client, { ...common, root, review: options.review }).finally(client.close);
  while (typeof ending === 'object') {
    const { requireServer } = await import('../api/client.ts');
    ending = await runTui(await requireServer(ending.to), { ...common, root: ending.to, switched: true });
  }
  return ending;
}

/** Shows the team in this terminal, and then says how that ended. */
export async function attach(root: string, client: Client, options: AttachOptions = {}): Promise<void> {
  const ending = await showTeam(root, client, options);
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
  const root = bare && hasTerminal() && !process.env.AGENTTEAM_ROLE && currentRoot(process.cwd());
  const client = root && (await (await import('../api/client.ts')).connect(root));
  if (!client) return false;
  const current = !isOlder(client.server);
  if (current) await attach(root, client);
  else client.close();
  return current;
}
