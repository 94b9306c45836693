import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pidtree from 'pidtree';
import { TAG_VARIABLE } from './process-tag.ts';

const GRACE_MS = 2000;
const POLL_MS = 20;

/**
 * Ends a program and all that it started: its descendants, if `pid` is still our child, and
 * any process that carries its mark, which finds those that have left the tree.
 */
export async function endProcesses(mark: string, pid?: number): Promise<void> {
  // Listed before any signal, since orphans can no longer be traced.
  const tree = pid === undefined ? [] : await pidtree(pid, { root: true }).catch(() => [pid]);
  let remaining = [...new Set([...tree, ...marked(mark)])];
  // The hang-up is for interactive shells, which ignore SIGTERM.
  for (const signals of [['SIGHUP', 'SIGTERM'], ['SIGKILL']] as const) {
    for (const each of remaining) for (const signal of signals) send(each, signal);
    const deadline = Date.now() + GRACE_MS;
    while (remaining.length > 0 && Date.now() < deadline) {
      await sleep(POLL_MS);
      remaining = remaining.filter(isRunning);
    }
    remaining = [...new Set([...remaining, ...marked(mark)])];
  }
}

export function isRunning(pid: number): boolean {
  // A zombie answers signals, and in a container nothing may ever reap it.
  return send(pid, 0) && !/\) Z /.test(readProc(pid, 'stat'));
}

function marked(mark: string): number[] {
  const entry = `${TAG_VARIABLE}=${mark}`;
  if (process.platform === 'darwin') {
    // With -E each line ends in the process's environment.
    const { stdout } = spawnSync('/bin/ps', ['-xEww', '-o', 'pid=,command='], {
      encoding: 'latin1',
      maxBuffer: 2 ** 28,
    });
    const lines = (stdout ?? '').split('\n').filter((line) => line.includes(` ${entry}`));
    return lines.map((line) => Number.parseInt(line, 10)).filter((pid) => pid > 0 && pid !== process.pid);
  }
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && pid !== process.pid && readProc(pid, 'environ').includes(`${entry}\0`));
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
