// The two long-lived processes. Each loads all of its code here, at its start, and none of the other's.

import { requireRoot } from '../api/current-root.ts';
import { FINISH_STOP_ARGUMENT, ON_HOST_ARGUMENT, SERVER_ARGUMENT } from '../api/host.ts';
import { messageOf } from '../support/errors.ts';
import { inert } from '../support/text.ts';

/**
 * Becomes the host or the server if the arguments say so, and then never returns. This skips the command table, which
 * would stay in the host's memory for as long as the agents run.
 */
export async function becomeProcess([name, ...args]: string[]): Promise<void> {
  if (name === SERVER_ARGUMENT && args[0]) await becomeServer(args[0]);
  if (name === FINISH_STOP_ARGUMENT && args[0]) await finishStopAndExit(args[0]);
  if (name === ON_HOST_ARGUMENT) await exitAfter(runOnHost(args).then(() => 0));
  const plain = /^(?:--owner ([1-9]\d*))?$/.exec(args.join(' '));
  if (name === 'serve' && plain && !process.env.AGENTTEAM_ROLE)
    await becomeHost(process.cwd(), Number(plain[1]) || undefined);
}

export async function becomeHost(folder: string, owner?: number): Promise<never> {
  const root = requireRoot(folder);
  const { runHost } = await import('../host/host.ts');
  return exitAfter(runHost(root, owner));
}

async function becomeServer(root: string): Promise<never> {
  const { runServer } = await import('../server/server.ts');
  return exitAfter(runServer(root).then(() => 0));
}

async function finishStopAndExit(root: string): Promise<never> {
  const { finishStop } = await import('../features/finish-stop.ts');
  return exitAfter(finishStop(root).then(() => 0));
}

/** On another machine: the end of a link, the worker, or the pane host. */
async function runOnHost([name, ...args]: string[]): Promise<void> {
  const { relay, runWorker, SOCKETS } = await (await import('../features/hosts/index.ts')).loadOnHost();
  if (name === 'relay') return relay(args);
  if (name === 'worker') return runWorker();
  const { runRemoteHost } = await import('../host/remote-host.ts');
  return runRemoteHost(SOCKETS.panes);
}

/** However the work ends, the process must too, since it holds a lock. */
async function exitAfter(work: Promise<number>): Promise<never> {
  const exitCode = await work.catch((error) => {
    console.error(inert(messageOf(error)));
    return 1;
  });
  process.exit(exitCode);
}
