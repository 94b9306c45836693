import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { columns } from '../../src/support/columns.ts';
import { createWhole } from '../../src/support/files.ts';
import { localDate } from '../../src/support/time.ts';
import { readJsonLines, SCRIPTED_AGENT, scriptedRole } from '../support/role.ts';
import { until } from '../support/wait.ts';
import { writeEvents, writeThreads } from './tickets-folder.ts';

const here = (file: string) => fileURLToPath(new URL(file, import.meta.url));
const RUNS = { load: 3, route: 9, start: 3 };
/** Long enough for the scripted agent's turn to end, and for the server to have read its reply. */
const REST_MS = 700;

type Team = ReturnType<typeof teamOf>;
type Sample = Record<string, number>;

/** How loading, routing and starting grow with the folder and with the journal. */
export async function run(): Promise<void> {
  const base = mkdtempSync('/tmp/agentteam-bench-');
  try {
    const [ten, thousand, tenThousand] = [10, 1000, 10_000].map((count) => teamOf(base, count));
    const loads = await alternate([thousand, tenThousand], RUNS.load, load);
    const routes = await whileUp([ten, tenThousand], () => alternate([ten, tenThousand], RUNS.route, route));
    const journals = [10_000, 100_000].map((events) => teamOf(base, 1000, events));
    const starts = await alternate(journals, RUNS.start, start);
    const row = (name: string, [small, large]: Sample[], key: string, target?: number) => {
      const ratio = large[key] / small[key];
      const verdict = target ? `${target}x ${ratio <= target ? 'met' : 'MISSED'}` : '';
      return [name, small[key].toFixed(1), large[key].toFixed(1), `${ratio.toFixed(1)}x`, verdict];
    };
    const rows = [
      ['Tickets at scale (medians)', 'small', 'large', 'ratio', 'at most'],
      row('Load 1,000 and 10,000 tickets, ms', loads, 'ms', 12),
      row('  heap kept, MB', loads, 'megabytes', 12),
      row('Route one among 10 and 10,000: file to prompt, ms', routes, 'received', 2),
      row('  of which until typing begins, ms', routes, 'chosen'),
      row('Start on 10,000 and 100,000 events, ms', starts, 'ms', 10),
    ];
    console.log(columns(rows));
  } finally {
    rmSync(base, { recursive: true, force: true });
  }
}

function teamOf(base: string, tickets: number, events = 0) {
  const root = join(base, `${tickets}-${events}`);
  const ids = writeThreads(root, tickets);
  if (events > 0) writeEvents(root, ids, events);
  const scripts = join(root, 'scripts');
  mkdirSync(scripts);
  const config = { agent: 'scripted', roles: { PM01: {}, DEV01: {} }, agents: { scripted: SCRIPTED_AGENT } };
  writeFileSync(join(root, '.agentteamrc'), JSON.stringify(config));
  const env = { PATH: process.env.PATH, HOME: base, SCRIPT_DIR: scripts, AGENTTEAM_RUNTIME_DIR: join(base, 'run') };
  const cli = (command: string) =>
    execa(process.execPath, [here('../../bin/agentteam.js'), command], { cwd: root, env, extendEnv: false });
  return { root, tickets, cli, dev: scriptedRole(scripts, 'DEV01') };
}

/** The teams take turns, so that whatever else the machine does weighs on both. Returns each one's medians. */
async function alternate(teams: Team[], runs: number, measure: (team: Team, run: number) => Promise<Sample>) {
  const samples = teams.map((): Sample[] => []);
  for (let run = 1; run <= runs; run++) {
    for (const [index, team] of teams.entries()) samples[index].push(await measure(team, run));
  }
  const median = (own: Sample[], key: string) => own.map((it) => it[key]).sort((a, b) => a - b)[own.length >> 1];
  return samples.map((own) => Object.fromEntries(Object.keys(own[0]).map((key) => [key, median(own, key)])));
}

async function whileUp<Result>(teams: Team[], work: () => Promise<Result>): Promise<Result> {
  try {
    for (const team of teams) await team.cli('up');
    return await work();
  } finally {
    await Promise.allSettled(teams.map((team) => team.cli('down')));
  }
}

async function load({ root, tickets }: Team): Promise<Sample> {
  const args = ['--expose-gc', '--import', 'tsx', here('tickets-load.ts'), join(root, 'ai_team')];
  const sample = JSON.parse((await execa(process.execPath, args, { cwd: here('.') })).stdout);
  if (sample.tickets !== tickets) throw new Error(`${sample.tickets} of ${tickets} tickets were read`);
  return sample;
}

async function route({ root, dev }: Team, run: number): Promise<Sample> {
  const id = (roles: string) => `TASK-${localDate(Date.now())}-${String(run).padStart(3, '0')}-${roles}`;
  const task = id('ADMIN-to-DEV01');
  await sleep(REST_MS);
  createWhole(join(root, `ai_team/tasks/${task}.md`), '---\ntype: task\n---\n# Throttle logins\n');
  const written = Date.now();
  await until(
    () => dev.prompts.some((prompt) => prompt.includes(task)),
    () => task,
    2,
  );
  const received = Date.now() - written;
  const journal = readJsonLines(join(root, 'ai_team/patrol_logs/journal.jsonl'));
  const intent = journal.find((line) => line.type === 'intent' && line.tickets[0]?.id === task);
  createWhole(join(root, `ai_team/tasks/${id('DEV01-to-ADMIN')}.md`), '---\ntype: reply\nverdict: pass\n---\n# Done\n');
  await sleep(REST_MS);
  return { received, chosen: Date.parse(intent.at) - written };
}

async function start(team: Team): Promise<Sample> {
  const began = performance.now();
  return whileUp([team], async () => ({ ms: performance.now() - began }));
}
