import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join, relative } from 'node:path';
import { writeFileSync } from 'atomically';
import { Connection } from '../../../api/connection.ts';
import { down } from '../../../api/contract.ts';
import { OUTBOX_VARIABLE, paneEnvironment } from '../../../api/environment.ts';
import type { Project } from '../../../config/project.ts';
import { git } from '../../../git/run.ts';
import { FileLock } from '../../../support/file-lock.ts';
import { logFault } from '../../../support/log.ts';
import { localPrograms } from '../../../team/local-programs.ts';
import type { Programs } from '../../../team/machine.ts';
import { repositoryOf } from '../../../team/repository.ts';
import { localCheckouts } from '../../checks/index.ts';
import { isLinked, linkWorkspace } from '../../worktrees/index.ts';
import * as contract from '../contract.ts';
import { serveFiles, withCopies } from './files.ts';
import { openHostProject, placed, roleOn } from './host-project.ts';
import { Jobs } from './jobs.ts';
import { outboxOf, serveOutbox } from './outbox.ts';
import { capture, existingWorktree, update } from './role-worktree.ts';

/** With no link and no job it has nothing that is not on disk, so it ends. */
const IDLE_MS = 3000;
/** The other end asks every few seconds. Without this, a link that was cut could stay open here for hours. */
const SILENCE_MS = 60_000;

interface PaneHostAccess {
  open(): Promise<Socket>;
  stop(): Promise<void>;
}

/** Does a team's slow work on a host, beside the pane host: git, `setup`, checks, and the agents' own records. */
export async function serveWorker(socket: string, panes: PaneHostAccess): Promise<void> {
  if (!FileLock.take(`${socket}.lock`)) return;
  process.on('uncaughtException', logFault);
  const jobs = new Jobs();
  let stop: () => void = () => {};
  const stopped = new Promise<void>((resolve) => {
    stop = resolve;
  });
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, stop);

  const links = new Set<Connection>();
  let teamLink: Connection | undefined;
  let usedAt = performance.now();
  const listener = createServer((stream) => {
    const rpc = new Connection(stream.setTimeout(SILENCE_MS, () => stream.destroy()));
    links.add(rpc);
    void rpc.closed.then(() => links.delete(rpc));
    const project = serveProject(rpc, jobs);
    rpc.onRequest(down, stop);
    rpc.onRequest(contract.stopPanes, panes.stop);
    rpc.onRequest(contract.openPanes, async () => {
      teamLink?.close();
      teamLink = rpc;
      tunnel(rpc, await panes.open());
    });
    rpc.onRequest(contract.openOutbox, () => {
      // This makes `agentteam` in the panes that run already this build's.
      paneEnvironment(project());
      return serveOutbox(rpc, project, () => teamLink === rpc);
    });
  });
  rmSync(socket, { force: true });
  await once(listener.listen(socket), 'listening');
  setInterval(() => {
    if (links.size + jobs.size > 0) usedAt = performance.now();
    if (performance.now() > usedAt + IDLE_MS || !existsSync(socket)) stop();
  }, 1000);

  await stopped;
  listener.close();
  await jobs.stop();
  rmSync(`${socket}.lock`, { force: true });
}

/** Answers what is about the project, and returns the way to get that as this link has described it. */
function serveProject(rpc: Connection, jobs: Jobs): () => Project {
  let configured: Project | undefined;
  const project = (): Project => {
    if (!configured) throw new Error('The worker has not been told of the project.');
    return configured;
  };
  rpc.onRequest(contract.ping, () => {});
  rpc.onRequest(contract.configure, async (settings) => {
    configured = await jobs.inTurn('', () => openHostProject(settings));
  });
  rpc.onRequest(contract.describe, async () => {
    const gitVersion = await git({ top: project().root }, ['--version']);
    return `${process.platform} ${process.arch}, Node ${process.versions.node}, ${gitVersion.replace(' version', '')}`;
  });
  serveFiles(rpc, project);

  const programsFor = ({ agents }: contract.Player): Programs =>
    localPrograms({ ...project(), config: { ...project().config, agents } });
  rpc.onRequest(contract.planLaunch, (order) => {
    const role = placed(project().root, order.role);
    return programsFor(order).planLaunch({ ...order, role, added: { [OUTBOX_VARIABLE]: outboxOf(project()) } });
  });
  rpc.onRequest(contract.usage, (order) =>
    programsFor(order).usage(placed(project().root, order.role), order.conversation),
  );
  rpc.onRequest(contract.messages, (order) =>
    programsFor(order).messages(placed(project().root, order.role), order.conversation),
  );
  rpc.onRequest(contract.isInstalled, (order) => programsFor(order).isInstalled(placed(project().root, order.role)));

  rpc.onRequest(contract.writeTickets, (texts) => writeTickets(project(), texts));
  rpc.onRequest(contract.capture, ({ role }) => jobs.inTurn(role, () => capture(project(), role)));
  rpc.onRequest(contract.update, (order) => jobs.inTurn(order.role, () => update(project(), order)));
  rpc.onRequest(contract.isSetUp, ({ role }) =>
    jobs.inTurn(role, async () => {
      if (!(await existingWorktree(project(), role))) return 'never';
      const checkouts = localCheckouts(await withCopies(project()), async () => ({ failure: 'nothing is run here' }));
      return checkouts.isSetUp(roleOn(project(), role));
    }),
  );
  rpc.onRequest(contract.runJob, ({ id, work }) => jobs.run(project(), id, work));
  rpc.onNotification(contract.forgetJob, (id) => jobs.forget(id));
  return project;
}

async function writeTickets(project: Project, texts: Record<string, string>): Promise<void> {
  const { root, workspace, roles } = project;
  for (const [path, text] of Object.entries(texts)) writeFileSync(join(workspace.root, path), text, { mode: 0o444 });
  // A ticket may be the first of its folder, and `git clean` may have removed the links.
  for (const { id, folder } of roles) {
    if (isLinked(join(folder, relative(root, workspace.root)), workspace.root)) continue;
    const worktree = await existingWorktree(project, id);
    if (worktree) await linkWorkspace(worktree, await repositoryOf(project));
  }
}

function tunnel(rpc: Connection, panes: Socket): void {
  panes.on('data', (chunk: Buffer) => rpc.sendNotification(contract.paneBytes, chunk.toString('latin1')));
  rpc.onNotification(contract.paneBytes, (bytes) => panes.write(bytes, 'latin1'));
  panes.on('error', () => panes.destroy()).on('close', () => rpc.close());
  void rpc.closed.then(() => panes.destroy());
}
