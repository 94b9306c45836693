import { Socket } from 'node:net';
import { removeConfigCopy, saveConfigCopy } from '../api/config-copy.ts';
import { Connection } from '../api/connection.ts';
import { down } from '../api/contract.ts';
import { HOST_DESCRIPTOR, ready, retire } from '../api/host.ts';
import { Listener } from '../api/listener.ts';
import { runtimeFile } from '../api/runtime.ts';
import { reportStart } from '../api/start-progress.ts';
import { loadProject } from '../features/load.ts';
import { UserError } from '../support/errors.ts';
import { FileLock } from '../support/file-lock.ts';
import { logFault } from '../support/log.ts';
import { until } from '../support/polling.ts';
import { prepareLogs } from '../tickets/workspace.ts';
import { HostLink } from './host-link.ts';
import { Team } from './loop.ts';
import { openSession } from './session.ts';

const CHECK_MS = 1000;
/** The server of a host that was killed ends by itself, as soon as it gets to run. */
const PREDECESSOR_WAIT_MS = 20_000;

/** Runs a project's server, for the host that started this process, until it is told to stop or is replaced. */
export async function runServer(root: string): Promise<void> {
  const rpc = new Connection(new Socket({ fd: HOST_DESCRIPTOR }));
  // Without a host there are no agents. Nothing is journaled, so the next start recovers as after any kill.
  void rpc.closed.then(() => process.exit(1));

  let end: (how: 'stop' | 'retire') => void = () => {};
  const ending = new Promise<'stop' | 'retire'>((resolve) => {
    end = resolve;
  });
  const stop = (): void => {
    // The host tells the attached clients, and starts no other server.
    rpc.sendRequest(down).catch(logFault);
    end('stop');
  };
  rpc.onNotification(retire, () => end('retire'));
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, stop);
  // Past a limit on file size, a write must fail as on a full disk. Libraries' exit hooks would make it fatal.
  process.on('SIGXFSZ', () => {});

  await takeLock(root);
  const project = loadProject(root);
  saveConfigCopy(root);
  prepareLogs(project.workspace);
  const host = new HostLink(rpc);
  await host.join(project);
  reportStart(root, 'reading the tickets and the journal');
  const team = new Team(project, host);
  const listener = new Listener(root, 'sock', (socket) => openSession(team, socket, stop));

  // One round's or one request's fault must not cut off the others.
  process.on('uncaughtException', logFault);
  await team.start();
  await listener.listen();
  reportStart(root, null);
  rpc.sendNotification(ready);
  const check = setInterval(() => listener.listenAgainIfDeleted(), CHECK_MS);

  const how = await ending;
  clearInterval(check);
  listener.close();
  if (how === 'retire') await team.retire();
  else if (await team.stop()) removeConfigCopy(root);
}

/** The host's lock keeps other hosts out. This one keeps two servers from writing the journal at once. */
async function takeLock(root: string): Promise<void> {
  let lock: FileLock | null = null;
  const take = (): boolean => {
    lock ??= FileLock.take(runtimeFile(root, 'srv'));
    return lock !== null;
  };
  await until(take, PREDECESSOR_WAIT_MS);
  if (!take()) throw new UserError("This project's last server has not ended. If it is stopped or stuck, kill it.");
}
