import { once } from 'node:events';
import { createConnection } from 'node:net';
import { hasCode, UserError } from '../support/errors.ts';
import { version } from '../support/install.ts';
import { Connection } from './connection.ts';
import * as contract from './contract.ts';
import { runtimeFile } from './runtime.ts';

const HELLO_TIMEOUT_MS = 15_000;

export interface Client {
  rpc: Connection;
  server: contract.Hello;
  closed: Promise<void>;
  close(): void;
}

/** Connects to a project's server, of any version. Null means that none answers. */
export async function connect(root: string): Promise<Client | null> {
  const socket = createConnection(runtimeFile(root, 'sock'));
  try {
    await once(socket, 'connect');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EPERM', 'EACCES')) return null;
    throw error;
  }
  const rpc = new Connection(socket);
  const timer = setTimeout(() => socket.destroy(), HELLO_TIMEOUT_MS);
  const server = await rpc.sendRequest(contract.hello).catch(() => null);
  clearTimeout(timer);
  return server && { rpc, server, closed: rpc.closed, close: () => socket.destroy() };
}

/** Connects to the process that has a project's panes. Null means that none answers. */
export function connectHost(root: string): Promise<Client | null> {
  return connect(root);
}

export async function requireServer(root: string): Promise<Client> {
  const client = await connect(root);
  if (!client) throw new UserError('The team is not running. Start it with `agentteam up` or `agentteam tui`.');
  return client;
}

export function requireSameProtocol(client: Client): void {
  if (client.server.protocol === contract.PROTOCOL) return;
  client.close();
  throw new UserError(
    `The server is agentteam ${client.server.version} and this is ${version}. ` +
      'Run `agentteam down`, then `agentteam up`. No ticket is lost.',
  );
}

export function callCommand(client: Client, name: string, input: unknown, caller: string): Promise<unknown> {
  return client.rpc.sendRequest(contract.command, { name, input, caller });
}
