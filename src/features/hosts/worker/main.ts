// The processes of ours on a host. They find each other by sockets in the team's folder there.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, openSync, readdirSync, readFileSync, rmSync, statSync, writeSync } from 'node:fs';
import { createConnection, type Socket } from 'node:net';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from '../../../api/connection.ts';
import { down } from '../../../api/contract.ts';
import { ON_HOST_ARGUMENT } from '../../../api/host.ts';
import { LINK_MARK } from '../../../api/link.ts';
import { UserError } from '../../../support/errors.ts';
import { packageRoot, selfCommand } from '../../../support/install.ts';
import type { Destination } from '../contract.ts';

/** Each build has a worker of its own, and the old one ends when it has no more to do. The panes outlive builds. */
export const SOCKETS = { worker: `worker-${basename(packageRoot)}.sock`, panes: 'panes.sock' };

const LOG = 'host.log';
const LONGEST_LOG = 1024 * 1024;
const START_MS = 30_000;
const POLL_MS = 25;

/** Joins the standard input and output to one of the processes, and starts that if need be. */
export async function relay(args: string[]): Promise<void> {
  const [destination, folder] = args as [Destination, string];
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A whole path may be too long for a socket.
  process.chdir(folder);
  if (destination === 'stop')
    await Promise.all(
      readdirSync('.')
        .filter((name) => name.endsWith('.sock'))
        .map(stopProcess),
    );
  const socket = destination === 'stop' ? null : await reachOrStart(destination);
  writeSync(1, `\n${LINK_MARK} ready\n`);
  if (!socket) return;
  process.stdin.pipe(socket).pipe(process.stdout);
  await once(socket, 'close').catch(() => {});
}

export async function runWorker(): Promise<void> {
  const { serveWorker } = await import('./worker.ts');
  await serveWorker(SOCKETS.worker, { open: () => reachOrStart('panes'), stop: () => stopProcess(SOCKETS.panes) });
}

async function reachOrStart(name: keyof typeof SOCKETS): Promise<Socket> {
  const deadline = performance.now() + START_MS;
  let child: ReturnType<typeof spawn> | undefined;
  while (performance.now() < deadline) {
    const socket = await reach(SOCKETS[name]);
    if (socket) return socket;
    if (child?.exitCode || child?.signalCode) break;
    // One that ends with 0 has found the lock taken, by another that is starting or ending.
    if (child?.exitCode !== null) child = start(name);
    await sleep(POLL_MS);
  }
  throw new UserError(`its ${name} did not start. ${readFileSync(LOG, 'utf8').trim().split('\n').at(-1)}`);
}

function start(name: string): ReturnType<typeof spawn> {
  if ((statSync(LOG, { throwIfNoEntry: false })?.size ?? 0) > LONGEST_LOG) rmSync(LOG);
  const log = openSync(LOG, 'a');
  const [node, script] = selfCommand;
  // One login's variables would be stale in a process that outlives it.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([key]) => !/^SSH_(?:CLIENT|CONNECTION|TTY)$/.test(key)),
  );
  const child = spawn(node, ['--max-semi-space-size=2', script, ON_HOST_ARGUMENT, name], {
    env,
    detached: true,
    stdio: ['ignore', log, log],
  });
  child.unref();
  return child;
}

async function reach(path: string): Promise<Socket | null> {
  const socket = createConnection(path);
  return once(socket, 'connect').then(
    () => socket,
    () => null,
  );
}

/** Resolves once it has ended, with all that it had started. */
async function stopProcess(path: string): Promise<void> {
  const socket = await reach(path);
  if (!socket) return;
  const rpc = new Connection(socket);
  await Promise.all([rpc.sendRequest(down).catch(() => {}), rpc.closed]);
}
