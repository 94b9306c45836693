import { once } from 'node:events';
import { rmSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import type { Connection } from '../api/connection.ts';
import * as contract from '../api/contract.ts';
import { runtimeFile } from '../api/runtime.ts';
import type { Project } from '../config/project.ts';
import { logFault } from '../support/log.ts';
import { isRunning } from '../terminal/processes.ts';
import { LayoutStore } from './layout-store.ts';
import { takeLock } from './lock.ts';
import { Team } from './loop.ts';
import { openSession } from './session.ts';

const CHECK_MS = 1000;

/**
 * Runs a project's server until it is told to stop, or until the project or the process `owner` is gone.
 * Returns false at once if another server has the project.
 */
export async function serve(project: Project, owner?: number): Promise<boolean> {
  if (!takeLock(project.root)) return false;
  const team = new Team(project);
  const desk = new LayoutStore(team);
  const sessions = new Set<Connection>();
  const asked = new AbortController();
  const stopped = once(asked.signal, 'abort');
  const stop = (): void => asked.abort();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, stop);
  // Past a limit on file size, a write must fail as on a full disk. Libraries' exit hooks would make it fatal.
  process.on('SIGXFSZ', () => {});
  setInterval(() => {
    if (!statSync(project.root, { throwIfNoEntry: false }) || (owner && !isRunning(owner))) stop();
  }, CHECK_MS);

  const listener = createServer((socket) => {
    const session = openSession(team, desk, socket, stop);
    sessions.add(session);
    socket.on('close', () => sessions.delete(session));
  });
  try {
    // A fault in one round or one request must not take the agents down with it.
    process.on('uncaughtException', logFault);
    await team.start();
    const path = runtimeFile(project.root, 'sock');
    // We hold the lock, so a socket that is there is a dead server's.
    rmSync(path, { force: true });
    await once(listener.listen(path), 'listening');
    await stopped;
  } finally {
    listener.close();
    for (const session of sessions) session.sendNotification(contract.stopping);
    await Promise.all([team.stop(), desk.close()]);
  }
  return true;
}
