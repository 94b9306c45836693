import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { Connection } from '../api/connection.ts';
import * as contract from '../api/contract.ts';
import { HOST_PROTOCOL, hostHello, replaceServer } from '../api/host.ts';
import { Listener } from '../api/listener.ts';
import { watch } from '../api/panes.ts';
import { ReadOnlyGuard } from '../api/read-only-guard.ts';
import { LOCK_TAKEN } from '../api/runtime.ts';
import { sshAgentLink } from '../api/ssh-agent.ts';
import { installedAt, version } from '../support/install.ts';
import { logFault } from '../support/log.ts';
import { isRunning } from '../terminal/processes.ts';
import { LayoutStore } from './layout-store.ts';
import { ProjectLock } from './project-lock.ts';
import { RolePanes } from './role-panes.ts';
import { ServerProcess } from './server-process.ts';
import { openServerSession } from './server-session.ts';
import { servePanes } from './viewer.ts';

const CHECK_MS = 1000;

/**
 * Runs a project's panes, and its server as a child, until it is told to stop or until the project or the process
 * `owner` is gone. Returns the exit code.
 */
export async function runHost(root: string, owner?: number): Promise<number> {
  const lock = new ProjectLock(root);
  if (!lock.take()) {
    console.error('This project has a server already.');
    return LOCK_TAKEN;
  }

  const roles = new RolePanes();
  const layouts = new LayoutStore(roles);
  const clients = new Set<Connection>();
  let stopping = false;
  let stopWith: (exitCode: number) => void = () => {};
  const stopped = new Promise<number>((resolve) => {
    stopWith = resolve;
  });
  const stop = (): void => stopWith(0);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, stop);
  // Past a limit on file size, a write must fail as on a full disk, and not end the process.
  process.on('SIGXFSZ', () => {});
  // No fault of ours, nor a log that cannot be written, may take the agents down.
  process.on('uncaughtException', logFault);
  process.stderr.on('error', () => {});

  const openSession = (socket: Socket): void => {
    const rpc = new Connection(socket);
    const guard = new ReadOnlyGuard(rpc);
    const self = { protocol: HOST_PROTOCOL, version, installedAt, pid: process.pid };
    rpc.onRequest(hostHello, () => ({ ...self, serverFault: server.fault, stopping }));
    rpc.onRequest(contract.down, () => guard.change(stop));
    rpc.onRequest(replaceServer, ({ command }) => guard.change(() => server.replace(command)));
    rpc.onRequest(watch, () => servePanes(roles, layouts, rpc, socket, guard));
    clients.add(rpc);
    socket.on('close', () => clients.delete(rpc));
  };
  const listener = new Listener(root, 'host', openSession);
  await listener.listen();
  const server = new ServerProcess(root, {
    connected(rpc) {
      rpc.onRequest(contract.down, stop);
      openServerSession(rpc, roles, layouts);
    },
    ended: (failed) => stopWith(failed ? 1 : 0),
  });

  const check = setInterval(() => {
    if (!existsSync(root) || (owner && !isRunning(owner))) return stop();
    if (listener.listenAgainIfDeleted()) sshAgentLink(root);
    lock.take();
  }, CHECK_MS);

  const exitCode = await stopped;
  stopping = true;
  clearInterval(check);
  for (const client of clients) client.sendNotification(contract.stopping);
  await Promise.all([server.stop(), layouts.close()]);
  // The server has ended the agents already, unless it was down or stuck.
  await roles.set([]);
  if (existsSync(root) && !(await server.finishStop())) {
    console.error(contract.UNFINISHED_STOP);
    for (const client of clients) client.sendNotification(contract.stopUnfinished);
  }
  listener.close();
  lock.release();
  return exitCode;
}
