import { once } from 'node:events';
import { createConnection } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, UserError } from '../support/errors.ts';
import { version } from '../support/install.ts';
import { Connection } from './connection.ts';
import * as contract from './contract.ts';
import type { HostHello } from './host.ts';
import { hostPid, runtimeFile, type SocketName } from './runtime.ts';

const HELLO_TIMEOUT_MS = 15_000;
/** How long we wait for a server that its host is starting. */
const SERVER_WAIT_MS = 60_000;
/** A host puts back a socket that was deleted within a second, on a machine that is not busy. */
const SOCKET_WAIT_MS = 5000;
const POLL_MS = 25;

export interface Client<Hello = contract.Hello> {
  rpc: Connection;
  /** What the other end said of itself. */
  server: Hello;
  closed: Promise<void>;
  close(): void;
}

/**
 * Connects to a project's server, of any version, and waits for one that is being started again. Null means that the
 * team is not running, or that its server cannot start.
 */
export async function connect(root: string): Promise<Client | null> {
  const deadline = performance.now() + SERVER_WAIT_MS;
  while (performance.now() < deadline) {
    const client = await reach<contract.Hello>(root, 'sock');
    if (client !== 'absent') return client;
    const host = await connectHost(root);
    host?.close();
    if (!host || host.server.serverFault || host.server.stopping) return null;
    await sleep(POLL_MS);
  }
  return null;
}

/** Connects to the process that has a project's panes. Null means that there is none. */
export async function connectHost(root: string): Promise<Client<HostHello> | null> {
  const deadline = performance.now() + SOCKET_WAIT_MS;
  for (;;) {
    const client = await reach<HostHello>(root, 'host');
    if (client !== 'absent') return client;
    if (!hostPid(root) || performance.now() > deadline) return null;
    await sleep(POLL_MS);
  }
}

/** `absent` is worth a retry. Null is not: a sandbox forbids the socket, or the other end does not answer. */
async function reach<Hello>(root: string, name: SocketName): Promise<Client<Hello> | 'absent' | null> {
  const socket = createConnection(runtimeFile(root, name));
  try {
    await once(socket, 'connect');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ECONNREFUSED', 'ECONNRESET')) return 'absent';
    if (hasCode(error, 'EPERM', 'EACCES')) return null;
    throw error;
  }
  const rpc = new Connection(socket);
  let late = false;
  const timer = setTimeout(() => {
    late = true;
    rpc.close();
  }, HELLO_TIMEOUT_MS);
  const hello = await rpc.sendRequest(contract.hello).catch(() => null);
  clearTimeout(timer);
  if (hello) return { rpc, server: hello as Hello, closed: rpc.closed, close: () => rpc.close() };
  rpc.close();
  return late ? null : 'absent';
}

/** As `connect`, but agents that run without a server are an error. Null means only that the team is not running. */
export async function connectIfRunning(root: string): Promise<Client | null> {
  const client = await connect(root);
  if (client) return client;
  const host = await connectHost(root);
  host?.close();
  if (!host || host.server.stopping) return null;
  // The host may have been started since the first look.
  const second = await connect(root);
  if (!second) throw serverTrouble(host.server);
  return second;
}

export async function requireServer(root: string): Promise<Client> {
  const client = await connectIfRunning(root);
  if (!client) throw new UserError('The team is not running. Start it with `agentteam up` or `agentteam tui`.');
  return client;
}

function serverTrouble({ serverFault }: HostHello): UserError {
  const trouble = serverFault
    ? `cannot start, and is tried again every few seconds: ${serverFault}`
    : 'does not answer.';
  return new UserError(`The agents are running, but get no tickets. The server ${trouble}`);
}

/** Stops a team of any version, and returns once it has ended. False means that none was running. */
export async function stopTeam(root: string): Promise<boolean> {
  // The first release had no host.
  const client = (await connectHost(root)) ?? (await connect(root));
  if (!client) return false;
  // The socket closes when the process ends, which may be before its answer is read.
  await Promise.all([client.rpc.sendRequest(contract.down).catch(() => {}), client.closed]);
  return true;
}

export function requireSameProtocol(client: Client): void {
  if (client.server.protocol === contract.PROTOCOL) return;
  client.close();
  const advice = client.server.host
    ? '`agentteam up` from the newer of the two'
    : '`agentteam down`, then `agentteam up`';
  throw new UserError(
    `The server is agentteam ${client.server.version} and this is ${version}. Run ${advice}. No ticket is lost.`,
  );
}

export function callCommand(client: Client, name: string, input: unknown, caller: string): Promise<unknown> {
  return client.rpc.sendRequest(contract.command, { name, input, caller });
}
