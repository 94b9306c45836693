import { closeSync, openSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { instructionsFor } from '../config/instructions.ts';
import type { Project } from '../config/project.ts';
import { UserError } from '../support/errors.ts';
import { selfCommand } from '../support/install.ts';
import { TAG_VARIABLE } from '../terminal/process-tag.ts';
import { prepareLogs } from '../tickets/workspace.ts';
import { type Client, connect, connectHost, connectIfRunning } from './client.ts';
import { hostPid, LOCK_TAKEN } from './runtime.ts';
import { startProgress } from './start-progress.ts';

const START_TIMEOUT_MS = 60_000;
/** For a server that says what it is doing, as the first start on a long history does for a while. */
const BUSY_TIMEOUT_MS = 600_000;
/** A start that takes longer says why. */
const QUIET_MS = 3000;
const POLL_MS = 25;

/** The host makes many small objects that die at once. V8 would otherwise keep up to 48 MB for them. */
const NODE_FLAGS = ['--max-semi-space-size=1'];

/** Connects to a project's server, and starts the team if need be. One that runs is reached even if its config is broken. */
export async function ensureServer(
  root: string,
  load: (root: string) => Project,
  args: string[] = [],
): Promise<Client> {
  return (await connectIfRunning(root)) ?? launch(loadWhole(root, load), args);
}

/** Reads all that a server reads as it starts, so that a mistake is reported to the person and not to a log. */
export function loadWhole(root: string, load: (root: string) => Project): Project {
  const project = load(root);
  for (const role of project.roles) instructionsFor(project, role);
  return project;
}

/**
 * Starts a project's host in the background, and connects once its server, or that of another host that won the lock,
 * answers.
 */
async function launch(project: Project, args: string[]): Promise<Client> {
  const { root } = project;
  prepareLogs(project.workspace);
  const log = join(project.workspace.logs, 'server.log');
  const began = performance.now();
  let doing: string | null = null;
  const inTime = (): boolean => performance.now() < began + (doing ? BUSY_TIMEOUT_MS : START_TIMEOUT_MS);
  // On a timer, as one attempt to connect waits for as long as the host expects its server.
  const timer = setInterval(() => {
    const now = startProgress(root);
    if (now && now !== doing && process.stderr.isTTY) process.stderr.write(`The server is ${now}.\n`);
    doing = now ?? doing;
  }, QUIET_MS);
  try {
    const client = await launchUntil(root, log, args, inTime);
    if (client) return client;
  } finally {
    clearInterval(timer);
  }
  throw new UserError(`The server did not answer in time${doing ? `, and was ${doing}` : ''}. See ${log}.`);
}

async function launchUntil(root: string, log: string, args: string[], inTime: () => boolean): Promise<Client | null> {
  while (inTime()) {
    const output = openSync(log, 'a');
    const logged = statSync(log).size;
    const [node, script] = selfCommand;
    const host = execa(node, [...NODE_FLAGS, script, 'serve', ...args], {
      cwd: root,
      // Started from another team's pane, it must not count as that pane's, or end with it.
      env: { AGENTTEAM_PROJECT: root, AGENTTEAM_ROLE: undefined, [TAG_VARIABLE]: undefined },
      stdio: ['ignore', output as 1, output as 2],
      detached: true,
      cleanup: false,
      reject: false,
    });
    host.unref();
    closeSync(output);

    let client: Client | null = null;
    while (!client && host.exitCode === null && host.signalCode === null && inTime()) {
      await sleep(POLL_MS);
      client = await connect(root);
    }
    if (client) {
      // If ours is slow to start, it could otherwise take the lock after the other host's `down`.
      if (client.server.host !== host.pid) host.kill('SIGKILL');
      return client;
    }
    if (host.exitCode === LOCK_TAKEN) await refuseIfOutOfReach(root);
    else if (inTime()) {
      throw new UserError(`The server did not start. ${readFileSync(log).subarray(logged).toString().trim()}`);
    }
  }
  return null;
}

/** Another host that is starting or stopping answers or ends within moments. One that does neither is not waited for. */
async function refuseIfOutOfReach(root: string): Promise<void> {
  const host = await connectHost(root);
  host?.close();
  const pid = hostPid(root);
  if (host || !pid) return;
  throw new UserError(
    `This project's team is running as process ${pid}, but cannot be reached. ` +
      `If it was started with another AGENTTEAM_RUNTIME_DIR, use that one. \`kill ${pid}\` stops it.`,
  );
}
