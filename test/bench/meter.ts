import { readdirSync, readFileSync } from 'node:fs';
import type { Session } from './session.ts';

/** Starts to count. The result is what the multiplexer's processes have spent since, by the kernel's account. */
export function meter({ pids, screen }: Session) {
  const all = [pids.panes, pids.client, pids.server];
  const read = () => ({ at: performance.now(), cpu: all.map((pid) => (pid ? cpuMs(pid) : 0)), bytes: screen.bytes });
  const start = read();
  return () => {
    const end = read();
    const elapsed = end.at - start.at;
    const [panes, client, server] = end.cpu.map((cpu, index) => (100 * (cpu - start.cpu[index])) / elapsed);
    const bytes = end.bytes - start.bytes;
    return { cpu: panes + client + server, panes, client, server, bytes, kilobytesPerSecond: bytes / elapsed };
  };
}

/**
 * In MB. `memory` is the kernel's proportional set size, which divides a shared page among all that map it, the
 * programs in the panes too. `alone` charges us in full, but once, for the pages of files such as Node itself.
 */
export function memoryOf({ pids }: Session) {
  const field = (file: string, name: string) =>
    Object.values(pids).map(
      (pid) => Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(proc(`${pid}/${file}`))[1]) * 1024e-6,
    );
  return {
    memory: sum(field('smaps_rollup', 'Pss')),
    alone: sum(field('status', 'RssAnon')) + Math.max(...field('status', 'RssFile')),
  };
}

export function residentMb(pid: number) {
  return Number(/^VmRSS:\s+(\d+)/m.exec(proc(`${pid}/status`))[1]) * 1024e-6;
}

/** A process's own CPU, that of the children that it has waited for, or both. The kernel counts in steps of 10 ms. */
export function processCpuMs(pid: number, whose: 'own' | 'children' | 'both' = 'both') {
  const fields = proc(`${pid}/stat`).split(') ').at(-1).split(' ').map(Number);
  return 10 * sum(fields.slice(whose === 'children' ? 13 : 11, whose === 'own' ? 13 : 15));
}

export function quantile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values: number[]) => quantile(values, 0.5);

/** Of all its threads. Unlike /proc/PID/stat, this counts in nanoseconds. */
function cpuMs(pid: number) {
  const threads = readdirSync(`/proc/${pid}/task`);
  return sum(threads.map((thread) => Number.parseInt(proc(`${pid}/task/${thread}/schedstat`), 10) / 1e6));
}

const proc = (path: string) => readFileSync(`/proc/${path}`, 'utf8');
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
