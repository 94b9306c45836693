import type { Project } from '../config/project.ts';
import { isOlder, selfCommand, version } from '../support/install.ts';
import { askYesOrNo } from '../support/question.ts';
import { type Client, connect, connectHost, stopTeam } from './client.ts';
import * as contract from './contract.ts';
import { HOST_PROTOCOL, replaceServer } from './host.ts';
import { loadWhole } from './launcher.ts';

/**
 * Brings a running team up to this install, and says on standard error what it did or could not do. A server is
 * replaced at once, since no agent notices. A host is stopped only if the person agrees.
 */
export async function upgrade(root: string, load: (root: string) => Project): Promise<void> {
  const [host, server] = await Promise.all([connectHost(root), connect(root)]);
  try {
    const protocol = host?.server.protocol ?? 0;
    if (host?.server.stopping || protocol > HOST_PROTOCOL || !(host || server)) return;
    // The first release had no host. One that started between our two checks must not be mistaken for that.
    if (!host && server?.server.host) return;
    if (protocol === HOST_PROTOCOL && server && !isOlder(server.server)) return;
    if (!canStart(root, load, server)) return;

    if (host && protocol === HOST_PROTOCOL) {
      await host.rpc.sendRequest(replaceServer, { command: [...selfCommand] });
      if (server) console.error(`The server is now this install of agentteam ${version}. No agent was restarted.`);
    } else if (await agreesToRestart((host ?? server)?.server.version, server)) {
      await stopTeam(root);
    }
  } finally {
    host?.close();
    server?.close();
  }
}

/** A server that works is not ended for one that would not start. */
function canStart(root: string, load: (root: string) => Project, server: Client | null): boolean {
  try {
    loadWhole(root, load);
    return true;
  } catch (error) {
    if (!server) throw error;
    console.error('The older server goes on until the config can be read. `agentteam doctor` says what is wrong.');
    return false;
  }
}

async function agreesToRestart(theirs: string | undefined, server: Client | null): Promise<boolean> {
  const status = await server?.rpc.sendRequest(contract.status).catch(() => null);
  // Without a status we cannot say which roles are in mid-turn, so the person is not asked to restart them.
  if (server && !status) return false;
  const busy = status?.roles.filter(({ state }) => state === 'working' || state === 'asking') ?? [];
  console.error(
    `This team's panes belong to agentteam ${theirs}, which is too old for ${version}. ` +
      'Replacing them restarts every agent, in its old conversation where it can. No ticket is lost.' +
      (busy.length > 0 ? ` In the middle of a turn: ${busy.map(({ id }) => id).join(', ')}.` : ''),
  );
  if (process.stdin.isTTY && process.stdout.isTTY) return askYesOrNo('Restart the team now?', false);
  console.error('When it suits you, run `agentteam down`, then `agentteam up`.');
  return false;
}
