import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { callCommand, requireServer } from '../../src/api/client.ts';
import { columns } from '../../src/support/columns.ts';
import { median, processCpuMs, residentMb } from './meter.ts';
import { benchTeam } from './team.ts';

const ITEMS = Number(process.env.BENCH_ITEMS ?? 500);
const PARTS = 5;
/** From the second part, by when the working set has its full size and V8 has compiled the loop. */
const MOST_GROWTH = 1.1;

/** The server's memory and CPU while it works through a long backlog, with a check and a commit for each item. */
export async function run(): Promise<void> {
  const base = mkdtempSync('/tmp/agentteam-bench-');
  const items = Array.from({ length: ITEMS }, (_, at) => ({ id: `f${at}`, title: `Feature ${at}`, passes: false }));
  const config = {
    isolation: process.env.BENCH_ISOLATION ?? 'shared',
    roles: { DEV01: { agent: 'external', check: 'test -s feature.txt' } },
    workflows: { feature: { steps: [{ id: 'build', role: 'DEV01' }] } },
  };
  const team = benchTeam(base, 'backlog', config, { 'feature_list.json': JSON.stringify(items, null, 2) });
  process.env.AGENTTEAM_RUNTIME_DIR = team.env.AGENTTEAM_RUNTIME_DIR;
  const samples: { memory: number; cpu: number }[] = [];
  try {
    const { pid } = await team.json('up');
    const client = await requireServer(team.root);
    let isOver = false;
    const running = team.json('run', '--workflow', 'feature').finally(() => {
      isOver = true;
    });
    running.catch(() => {});
    while (!isOver) {
      const { ticket, again, next } = await callCommand(client, 'collect', {}, 'DEV01');
      if (ticket?.kind === 'task' && !again) {
        writeFileSync(join(/in (\S+), then/.exec(next)[1], 'feature.txt'), `${samples.length}\n`);
        await callCommand(client, 'reply', { ticket: ticket.id, verdict: 'pass', body: 'Done.' }, 'DEV01');
        samples.push({ memory: residentMb(pid), cpu: processCpuMs(pid, 'own') });
      }
      await sleep(300);
    }
    client.close();
    const { passed } = await running;
    if (passed !== ITEMS) throw new Error(`${passed} of ${ITEMS} items passed`);
  } finally {
    await team.cli('down');
    rmSync(base, { recursive: true, force: true });
  }

  const size = ITEMS / PARTS;
  const parts = Array.from({ length: PARTS }, (_, part) => samples.slice(part * size, (part + 1) * size));
  const memory = parts.map((part) => median(part.map((sample) => sample.memory)));
  const cpu = parts.map((part) => (part.at(-1).cpu - part[0].cpu) / (part.length - 1));
  const verdict = memory.at(-1) <= memory[1] * MOST_GROWTH ? 'met' : 'MISSED';
  console.log(
    columns([
      ['A backlog, up to item', ...parts.map((_, part) => String((part + 1) * size)), 'flat: within 10% of the second'],
      ["The server's memory, resident MB", ...memory.map((value) => value.toFixed(0)), verdict],
      ['Its own CPU an item, ms', ...cpu.map((value) => value.toFixed(0)), ''],
    ]),
  );
}
