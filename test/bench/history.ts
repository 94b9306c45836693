import { mkdtempSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { columns } from '../../src/support/columns.ts';
import { until } from '../support/wait.ts';
import { median, processCpuMs, residentMb } from './meter.ts';
import { type BenchTeam, benchTeam } from './team.ts';
import { writeYear } from './year.ts';

const [SMALL, LARGE] = [100, Number(process.env.BENCH_TICKETS ?? 50_000)];
/** Enough for finished threads to be put aside, and the index written, at their usual rate. */
const TASKS = 45;
const STARTS = 3;
/** Long enough for the scripted agent's turn to end. */
const REST_MS = 400;

type Samples = Record<string, number[]>;

/** What a year of finished tickets adds to the cost of a task, a command and a start. */
export async function run(): Promise<void> {
  const base = mkdtempSync('/tmp/agentteam-bench-');
  const shapes = [
    { tickets: SMALL, archived: false },
    { tickets: LARGE, archived: false },
    { tickets: LARGE, archived: true },
  ];
  const teams = shapes.map((shape, index) => {
    const team = benchTeam(base, `team-${index}`, { roles: { PM01: {}, DEV01: {} } });
    writeYear(team.root, shape);
    return { ...team, samples: {} as Samples };
  });
  // Or the server's first write would wait for all of those files.
  await execa('sync');
  // The teams take turns, so that whatever else the machine does weighs on all.
  const inTurn = async (times: number, measure: (team: BenchTeam) => Promise<Record<string, number>>) => {
    for (let turn = 0; turn < times; turn++) {
      for (const team of teams) {
        for (const [key, value] of Object.entries(await measure(team)))
          team.samples[key] = [...(team.samples[key] ?? []), value];
      }
    }
  };
  try {
    await inTurn(1, async (team) => ({ first: (await start(team)).up }));
    await inTurn(STARTS, start);
    for (const team of teams) await team.cli('up');
    await inTurn(TASKS, task);
    await inTurn(1, async (team) => ({ memory: residentMb((await team.json('status')).pid) }));
  } finally {
    await Promise.allSettled(teams.map((team) => team.cli('down')));
    rmSync(base, { recursive: true, force: true });
  }

  const row = (name: string, key: string, target?: number, sum = median) => {
    const [small, ...large] = teams.map(({ samples }) => sum(samples[key]));
    const worst = Math.max(...large) / small;
    const verdict = target ? `${target}x ${worst <= target ? 'met' : 'MISSED'}` : '';
    return [name, ...[small, ...large].map((value) => value.toFixed(0)), `${worst.toFixed(2)}x`, verdict];
  };
  const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
  console.log(
    columns([
      ['Finished tickets', String(SMALL), String(LARGE), 'archived', 'worst', 'at most'],
      row("A task's CPU in the server and its git, mean ms", 'task', 1.5, mean),
      ...['send', 'reply', 'status'].flatMap((name) => [
        row(`${name}, ms`, name, 1.5),
        row('  its CPU', `${name} CPU`, 1.5),
      ]),
      row('A second up, ms', 'up', 2),
      row("  the server's CPU", 'up CPU', 2),
      row("The server's memory, resident MB", 'memory', 2),
      row('The first up, which builds the index, ms', 'first'),
    ]),
  );
}

async function start(team: BenchTeam) {
  const began = performance.now();
  const { pid } = await team.json('up');
  const sample = { up: performance.now() - began, 'up CPU': processCpuMs(pid) };
  await team.json('status');
  await team.cli('down');
  return sample;
}

const lastCpu = new Map<string, number>();

/** The server is charged with all since the last task, so its slow tick counts too. */
async function task(team: BenchTeam) {
  const sample: Record<string, number> = {};
  const timed = async (role: string, name: string, ...args: string[]) => {
    const [began, cpu] = [performance.now(), processCpuMs(process.pid, 'children')];
    const output = await team.jsonAs(role, name, ...args);
    Object.assign(sample, {
      [name]: performance.now() - began,
      [`${name} CPU`]: processCpuMs(process.pid, 'children') - cpu,
    });
    return output;
  };
  const received = async (role: string, { id }) => {
    const number = /\d{8}-\d+/.exec(id)[0];
    await until(
      () => team.role(role).prompts.some((prompt) => prompt.includes(number)),
      () => id,
    );
    await sleep(REST_MS);
  };
  const { pid } = await timed('ADMIN', 'status');
  const before = lastCpu.get(team.root) ?? processCpuMs(pid);
  const sent = await timed('PM01', 'send', 'DEV01', 'Throttle logins', '--body', 'Count the failures.');
  await received('DEV01', sent);
  await received(
    'PM01',
    await timed('DEV01', 'reply', /\d{8}-\d+/.exec(sent.id)[0], '--verdict', 'pass', '--body', 'Done.'),
  );
  lastCpu.set(team.root, processCpuMs(pid));
  return { ...sample, task: lastCpu.get(team.root) - before };
}
