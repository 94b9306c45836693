// How much sooner a pool finishes a batch of independent changes. See docs/builders.md.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { Table } from './table.ts';

const CHANGES = 12;
const TASK_MS = 10_000;
const TARGET = 0.35;
const POLL_MS = 100;
const GIVE_UP_MS = 600_000;

const pathOf = (file: string) => fileURLToPath(new URL(file, import.meta.url));

export async function run(): Promise<void> {
  const table = new Table(['agentteam']);
  const alone = await timeChanges(1);
  table.row(`${CHANGES} changes of ${TASK_MS / 1000} s each, on a pool of 1`, ' s', { agentteam: alone });
  const four = await timeChanges(4);
  table.row('The same on a pool of 4', ' s', { agentteam: four });
  table.row('… as a part of the first', '', { agentteam: four / alone }, { text: `${TARGET}`, limit: TARGET });
}

/** Seconds from the first `do`, with the team down and no worktree made, until the last change has passed. */
export async function timeChanges(pool: number): Promise<number> {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'agentteam-bench-')));
  const cwd = join(base, 'shop');
  mkdirSync(cwd);
  const env = { PATH: process.env.PATH, HOME: base, AGENTTEAM_RUNTIME_DIR: join(base, 'run'), TASK_MS: `${TASK_MS}` };
  const call = execa({ cwd, env, extendEnv: false });
  const agentteam = (...args: string[]) => call(process.execPath, [pathOf('../../bin/agentteam.js'), ...args]);
  const builder = {
    command: [process.execPath, pathOf('builder.mjs')],
    screen: { input: '^>(.*)$', working: 'esc to interrupt' },
  };
  const config = { isolation: 'worktree', limits: { checks: 1 }, agent: 'builder', agents: { builder } };
  writeFileSync(
    join(cwd, '.agentteamrc'),
    stringify({ ...config, roles: { DEV: { pool, check: 'test $(ls *.txt | wc -l) = 1' } } }),
  );
  await call`git init -q -b main`;
  await call`git add -A`;
  await call`git -c user.name=Bench -c user.email=bench@localhost commit -qm First`;

  try {
    const startedAt = performance.now();
    for (let index = 1; index <= CHANGES; index++) await agentteam('do', `Add feature ${index}`);
    // Reading the journal costs the team nothing, unlike asking it.
    const finished = () =>
      readFileSync(join(cwd, 'ai_team/patrol_logs/journal.jsonl'), 'utf8').split('"type":"finished"').length - 1;
    while (finished() < CHANGES && performance.now() - startedAt < GIVE_UP_MS) await sleep(POLL_MS);
    const seconds = (performance.now() - startedAt) / 1000;
    const states = JSON.parse((await agentteam('changes', '--json')).stdout).map(({ state }) => state);
    if (states.filter((state) => state === 'ready').length !== CHANGES) throw new Error(`Not all are ready: ${states}`);
    return seconds;
  } finally {
    await agentteam('down');
    rmSync(base, { recursive: true, force: true });
  }
}
