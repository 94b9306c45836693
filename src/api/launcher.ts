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
import { type Client, connect } from './client.ts';

/** The exit code of a server that found the project's lock taken. */
export const LOCK_TAKEN = 3;

const START_TIMEOUT_MS = 60_000;
const POLL_MS = 25;

/** Connects to a project's server, and starts it if need be. A running team is reached even if its config is broken. */
export async function ensureServer(
  root: string,
  load: (root: string) => Project,
  args: string[] = [],
): Promise<Client> {
  const running = await connect(root);
  if (running) return running;
  // Read here first, so that a mistake is reported to the person and not to a log.
  const project = load(root);
  for (const role of project.roles) instructionsFor(project, role);
  return launchServer(project, args);
}

/** Starts a project's server in the background, and connects once it, or a rival that won the lock, answers. */
async function launchServer(project: Project, args: string[] = []): Promise<Client> {
  prepareLogs(project.workspace);
  const log = join(project.workspace.logs, 'server.log');
  const deadline = Date.now() + START_TIMEOUT_MS;

  while (Date.now() < deadline) {
    const output = openSync(log, 'a');
    const logged = statSync(log).size;
    const [node, script] = selfCommand;
    const server = execa(node, [script, 'serve', ...args], {
      cwd: project.root,
      // Started from another team's pane, it must not count as that pane's, or end with it.
      env: { AGENTTEAM_PROJECT: project.root, AGENTTEAM_ROLE: undefined, [TAG_VARIABLE]: undefined },
      stdio: ['ignore', output as 1, output as 2],
      detached: true,
      cleanup: false,
      reject: false,
    });
    server.unref();
    closeSync(output);

    let client: Client | null = null;
    while (!client && server.exitCode === null && server.signalCode === null && Date.now() < deadline) {
      await sleep(POLL_MS);
      client = await connect(project.root);
    }
    // One of ours that is slow to start could otherwise take the lock after the rival's `down`.
    if (client && client.server.pid !== server.pid) server.kill('SIGKILL');
    if (client) return client;
    if (server.exitCode !== LOCK_TAKEN && Date.now() < deadline) {
      throw new UserError(`The server did not start. ${readFileSync(log).subarray(logged).toString().trim()}`);
    }
  }
  throw new UserError(`The server did not answer within a minute. See ${log}.`);
}
