import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { localDate } from '../../src/support/time.ts';
import { until } from '../support/wait.ts';
import { median, memoryOf, meter, quantile } from './meter.ts';
import type { Multiplexer } from './multiplexers.ts';
import type { Observer } from './observer.ts';
import { inSession, type Kind, type Session, type Setup } from './session.ts';
import type { Figures, Table } from './table.ts';
import { colouredLine, FLOOD_OVER } from './text.mjs';

export interface Bench {
  /** Ours comes first. */
  muxes: Multiplexer[];
  table: Table;
  /** How long each measurement lasts. So does the warm-up before it. */
  seconds: number;
  rounds: number;
}

const loadOf = (panes: number): Kind[] => ['echo', ...new Array(panes - 1).fill('stream')];
const TAKING_TICKETS: Kind[] = ['echo', 'rest', 'rest', 'rest'];
const AT_REST: Kind[] = new Array(4).fill('rest');
/** V8 compacts its heap once, at some moment in the first 20 seconds. That is a cost of starting, not of resting. */
const SETTLE_MS = 30_000;

export async function load(bench: Bench) {
  const of = await compare(bench, { panes: loadOf(4) }, (session) => underLoad(session, bench.seconds));
  const withTickets = await compare(
    { ...bench, muxes: bench.muxes.slice(0, 1) },
    { panes: TAKING_TICKETS },
    (session) => whileTicketsFlow(session, bench.seconds),
  );
  const { table } = bench;
  const [key, p95, cpu] = [of('median'), of('p95'), of('cpu')];
  table.row('Key to screen, median', ' ms', key, { text: '1.75 × tmux', limit: 1.75 * key.tmux });
  table.row('… 95th percentile', ' ms', p95);
  table.row('… the same while tickets flow', ' ms', withTickets('p95'), {
    text: '4 × tmux above',
    limit: 4 * p95.tmux,
  });
  table.row('… tickets a second', '', withTickets('rate'));
  table.row('CPU under load', '%', cpu, { text: '2 × tmux', limit: 2 * cpu.tmux });
  table.row('… of it in the process with the panes', '%', of('panes'));
  table.row('… and in the client', '%', of('client'));
  table.row('Sent to the terminal', ' kB/s', of('kilobytesPerSecond'), { text: '31 kB/s', limit: 31 });
  table.row('Memory', ' MB', of('memory'), { text: '135 MB', limit: 135 });
  table.row('… if nothing else shared its files', ' MB', of('alone'));
}

export async function flood(bench: Bench) {
  let text = '';
  while (text.length < 20e6) text += `${colouredLine(68)}\n`;
  const of = await compare(bench, { panes: ['echo', 'flood', 'rest', 'rest'] }, async ({ place, screen, programs }) => {
    writeFileSync(join(place.cwd, 'flood.txt'), text);
    await sleep(2000);
    let endedAt = 0;
    const ended = screen.arrivalOf(FLOOD_OVER).then((at) => {
      endedAt = at;
    });
    const startedAt = performance.now();
    process.kill(programs[1], 'SIGUSR2');
    const [delays] = await Promise.all([screen.typeWhile(() => !endedAt), ended]);
    return { seconds: (endedAt - startedAt) / 1000, median: median(delays), worst: Math.max(...delays) };
  });
  bench.table.row('20 MB through one pane', ' s', of('seconds'), { text: 'tmux', limit: Number(of('seconds').tmux) });
  bench.table.row('… key to screen in another, median', ' ms', of('median'));
  bench.table.row('… and the worst', ' ms', of('worst'));
}

export async function idle(bench: Bench) {
  const of = await compare({ ...bench, rounds: 1 }, { panes: AT_REST }, async (session) => {
    await sleep(SETTLE_MS);
    const spent = meter(session);
    await sleep(bench.seconds * 1000);
    return spent();
  });
  bench.table.row('CPU at rest', '%', of('cpu'), { text: '0.5%', limit: 0.5 });
  bench.table.row('Sent to the terminal at rest', ' B', of('bytes'), { text: 'nothing', limit: 0 });
}

export async function attach(bench: Bench) {
  const bare: number[] = [];
  const of = await compare({ ...bench, rounds: 1 }, { panes: AT_REST }, async (session) => {
    const times: number[] = [];
    for (let count = 0; count < 3 * bench.rounds; count++) {
      await sleep(500);
      const startedAt = performance.now();
      spawnSync(process.execPath, ['-e', '0'], session.place);
      bare.push(performance.now() - startedAt);
      times.push((await session.attach()).shownAfter);
    }
    return { time: median(times) };
  });
  bench.table.row('Attach to first full frame', ' ms', of('time'), {
    text: '10 × `node -e 0`',
    limit: 10 * median(bare),
  });
}

export async function delivery(bench: Bench) {
  const of = await compare(oursOnce(bench), { panes: AT_REST }, async ({ place: { cwd } }) => {
    const log = join(cwd, 'submitted');
    const submissions = () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : []);
    const times: number[] = [];
    await sleep(2000);
    for (let count = 0; count < 4 * bench.rounds; count++) {
      const stem = join(cwd, `ai_team/tasks/TASK-${localDate(Date.now())}-${101 + count}`);
      const role = `DEV${10 + (count % 4)}`;
      const writtenAt = process.hrtime.bigint();
      writeFileSync(`${stem}-ADMIN-to-${role}.md`, '# Throttle logins\n');
      const submittedAt = await until(
        () => submissions()[count],
        () => 'the prompt',
      );
      times.push(Number(BigInt(submittedAt) - writtenAt) / 1e6);
      await sleep(400);
      writeFileSync(`${stem}-${role}-to-ADMIN.md`, '---\ntype: reply\nverdict: pass\n---\n# Done\n');
      await sleep(400);
    }
    return { median: median(times), worst: Math.max(...times) };
  });
  bench.table.row('Ticket written to prompt submitted, median', ' ms', of('median'), { text: '300 ms', limit: 300 });
  bench.table.row('… and the worst', ' ms', of('worst'));
}

export async function scale(bench: Bench) {
  // With the tree hidden and lines this short, all 16 panes show and none wraps.
  const withPanes = (count: number) =>
    compare({ ...bench, rounds: 1 }, { panes: loadOf(count), width: 45, keys: '\x02T' }, (session) =>
      underLoad(session, bench.seconds),
    );
  const [few, many] = [await withPanes(4), await withPanes(16)];
  const growth = Object.fromEntries(bench.muxes.map(({ name }) => [name, many('cpu')[name] / few('cpu')[name]]));
  bench.table.row('CPU with 16 panes against 4', ' ×', growth, { text: 'the growth of the output', limit: 15 / 3 });
  bench.table.row('… key to screen with 16, median', ' ms', many('median'));
  bench.table.row('… memory with 16', ' MB', many('memory'));
}

export async function soak(bench: Bench) {
  const of = await compare(oursOnce(bench), { panes: loadOf(4) }, async (session) => {
    const samples: number[] = [];
    while (samples.length < 120) samples.push((await underLoad(session, 5, 0)).memory);
    const minute = (number: number) => median(samples.slice(12 * (number - 1), 12 * number));
    return { early: minute(2), middle: minute(6), late: minute(10), most: Math.max(...samples) };
  });
  const early = of('early');
  bench.table.row('Memory under load, minute 2', ' MB', early);
  bench.table.row('… minute 6', ' MB', of('middle'));
  bench.table.row('… minute 10', ' MB', of('late'), { text: 'flat: within 3%', limit: 1.03 * early.agentteam });
  bench.table.row('… and the most', ' MB', of('most'), { text: '135 MB', limit: 135 });
}

async function underLoad(session: Session, seconds: number, warmUp = seconds) {
  await typeFor(session.screen, warmUp);
  const spent = meter(session);
  const delays = await typeFor(session.screen, seconds);
  return { ...spent(), ...memoryOf(session), median: median(delays), p95: quantile(delays, 0.95) };
}

/** Each of three roles gets a task every second and replies, while keys go to the fourth pane. */
async function whileTicketsFlow({ place: { cwd }, screen }: Session, seconds: number) {
  const log = join(cwd, 'submitted');
  const submitted = () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').length - 1 : 0);
  const task = async (count: number) => {
    const stem = join(cwd, `ai_team/tasks/TASK-${localDate(Date.now())}-${101 + count}`);
    const role = `DEV${11 + (count % 3)}`;
    // Writing must not block, since this process is timing keys.
    await writeFile(`${stem}-ADMIN-to-${role}.md`, '# Throttle logins\n');
    await sleep(600);
    await writeFile(`${stem}-${role}-to-ADMIN.md`, '---\ntype: reply\nverdict: pass\n---\n# Done\n');
  };
  const tasks: Promise<void>[] = [];
  const timer = setInterval(() => tasks.push(task(tasks.length)), 1000 / 3);
  await typeFor(screen, seconds);
  const before = submitted();
  const delays = await typeFor(screen, seconds);
  const rate = (submitted() - before) / seconds;
  clearInterval(timer);
  await Promise.all(tasks);
  return { p95: quantile(delays, 0.95), rate };
}

function typeFor(screen: Observer, seconds: number) {
  const end = performance.now() + seconds * 1000;
  return screen.typeWhile(() => performance.now() < end);
}

const oursOnce = (bench: Bench): Bench => ({ ...bench, muxes: bench.muxes.slice(0, 1), rounds: 1 });

/** The multiplexers take turns, so that a slow spell of the machine falls on all. A figure is its rounds' median. */
async function compare<Key extends string>(
  { muxes, rounds }: Bench,
  setup: Setup,
  measure: (session: Session) => Promise<Record<Key, number>>,
) {
  const results = muxes.map((): Record<Key, number>[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, mux] of muxes.entries()) results[index].push(await inSession(mux, setup, measure));
  }
  return (key: Key): Figures =>
    Object.fromEntries(muxes.map(({ name }, index) => [name, median(results[index].map((result) => result[key]))]));
}
