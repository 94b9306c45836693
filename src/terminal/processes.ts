import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pidtree from 'pidtree';
import { TAG_VARIABLE } from './process-tag.ts';

const GRACE_MS = 2000;
const POLL_MS = 20;

/**
 * Programs that start in the background when first needed, and then serve all of the person's work. A role may happen
 * to be the first. The name is that of the process, of which Linux keeps 15 characters.
 */
const SHARED_DAEMON =
  /^(?:tmux(?:: server)?|screen|zellij|mosh-server|ssh-agent|gpg-agent|dirmngr|keyboxd|dbus-daemon|emacs[-\d.]*|watchman|adb|sccache|catatonit|podman pause)$/i;
/** An SSH connection that others share says so in its command line. */
const SHARED_SSH = /^ssh: .* \[mux\]/;
/** What runs in a session of tmux or screen has the id of its server in a variable, even once it is an orphan. */
const SESSION_SERVER = /[\0 ](?:TMUX=[^\0]*?,|STY=)(\d+)/;

interface Tagged {
  pid: number;
  parent: number;
  name: string;
  commandLine: string;
  environment: string;
}

/**
 * Ends a program and all that it started: its descendants, if `pid` is still our child, and any process that carries
 * its tag, which finds those that have left the tree. Of those, shared daemons and what runs in them are spared.
 */
export async function endProcesses(tag: string, pid?: number): Promise<void> {
  // Listed before any signal, since orphans can no longer be traced.
  const tree = pid === undefined ? [] : await pidtree(pid, { root: true }).catch(() => [pid]);
  let remaining = [...new Set([...tree, ...(await strays(tag))])];
  // The hang-up is for interactive shells, which ignore SIGTERM.
  for (const signals of [['SIGHUP', 'SIGTERM'], ['SIGKILL']] as const) {
    for (const each of remaining) for (const signal of signals) send(each, signal);
    const deadline = Date.now() + GRACE_MS;
    while (remaining.length > 0 && Date.now() < deadline) {
      await sleep(POLL_MS);
      remaining = remaining.filter(isRunning);
    }
    remaining = [...new Set([...remaining, ...(await strays(tag))])];
  }
}

export function isRunning(pid: number): boolean {
  // A zombie answers signals, and in a container nothing may ever reap it.
  return send(pid, 0) && !/\) Z /.test(readProc(pid, 'stat'));
}

/** The processes with this tag, less the shared daemons and their descendants. */
async function strays(tag: string): Promise<number[]> {
  const entry = `${TAG_VARIABLE}=${tag}`;
  const tagged = process.platform === 'darwin' ? await taggedByPs(entry) : taggedInProc(entry);
  const pids = new Set(tagged.map(({ pid }) => pid));
  const daemons = tagged.filter(
    ({ parent, name, commandLine }) => !pids.has(parent) && (SHARED_DAEMON.test(name) || SHARED_SSH.test(commandLine)),
  );
  const spared = new Set(daemons.map(({ pid }) => pid));
  for (const owner of spared) {
    for (const { pid, parent, environment } of tagged)
      if (parent === owner || Number(SESSION_SERVER.exec(environment)?.[1]) === owner) spared.add(pid);
  }
  return [...pids].filter((pid) => pid !== process.pid && !spared.has(pid));
}

function taggedInProc(entry: string): Tagged[] {
  return readdirSync('/proc').flatMap((folder) => {
    const pid = Number(folder);
    const environment = pid > 0 ? readProc(pid, 'environ') : '';
    if (!environment.includes(`${entry}\0`)) return [];
    const [, name = '', parent] = /\((.*)\) \S (\d+)/s.exec(readProc(pid, 'stat')) ?? [];
    return {
      pid,
      parent: Number(parent),
      name,
      commandLine: readProc(pid, 'cmdline'),
      environment: `\0${environment}`,
    };
  });
}

async function taggedByPs(entry: string): Promise<Tagged[]> {
  // With -E each line ends in the process's environment.
  const { stdout } = await promisify(execFile)('/bin/ps', ['-xEww', '-o', 'pid=,ppid=,command='], {
    encoding: 'latin1',
    maxBuffer: 2 ** 28,
  }).catch(() => ({ stdout: '' }));
  return stdout.split('\n').flatMap((line) => {
    const [, pid, parent, command = '', program = ''] = /^ *(\d+) +(\d+) +((\S+).*)/.exec(line) ?? [];
    if (!command.includes(` ${entry}`)) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      name: basename(program),
      commandLine: command,
      environment: command,
    };
  });
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
