import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { Connection } from '../api/connection.ts';
import { down } from '../api/contract.ts';
import { watch } from '../api/panes.ts';
import { ReadOnlyGuard } from '../api/read-only-guard.ts';
import { FileLock } from '../support/file-lock.ts';
import { logFault } from '../support/log.ts';
import { LayoutStore } from './layout-store.ts';
import { RolePanes } from './role-panes.ts';
import { openServerSession } from './server-session.ts';
import { servePanes } from './viewer.ts';

const CHECK_MS = 5000;

/**
 * Runs the panes of a team whose server is on another machine, until it is told to stop or its folder is deleted.
 * `socket` is in the current folder, as a whole path may be too long for one.
 */
export async function runRemoteHost(socket: string): Promise<void> {
  const folder = process.cwd();
  if (!FileLock.take(`${socket}.lock`)) return;
  const roles = new RolePanes();
  const layouts = new LayoutStore(roles);
  let stop: () => void = () => {};
  const stopped = new Promise<void>((resolve) => {
    stop = resolve;
  });
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, stop);
  process.on('uncaughtException', logFault);
  process.stderr.on('error', () => {});

  let viewer: Connection | undefined;
  const listener = createServer((stream) => {
    const rpc = new Connection(stream);
    openServerSession(rpc, roles, layouts);
    rpc.onRequest(down, stop);
    rpc.onRequest(watch, () => {
      // This end of a link that was cut may stay open for hours.
      viewer?.close();
      viewer = rpc;
      return servePanes(roles, layouts, rpc, stream, new ReadOnlyGuard(rpc));
    });
  });
  rmSync(socket, { force: true });
  await once(listener.listen(socket), 'listening');
  setInterval(() => existsSync(folder) || stop(), CHECK_MS);

  await stopped;
  listener.close();
  await roles.set([]);
}
