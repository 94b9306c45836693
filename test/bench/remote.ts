// A key's way to a role on a host and back, beside plain ssh to the same program on the same host.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { FAR_HOME, installSsh, startOtherMachine } from '../support/other-machine.ts';
import { median, quantile } from './meter.ts';
import { Observer } from './observer.ts';
import type { Bench } from './panes.ts';
import { cleanEnvironment } from './session.ts';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const AGENTTEAM = [process.execPath, join(HERE, '../../bin/agentteam.js')];
const PROGRAM = ['/opt/node/node', join(HERE, 'program.mjs'), FAR_HOME, '0', 'echo', '68'];
const TARGET_MS = 2;
/** The two take turns of this length, so that a slow spell of the machine falls on both. */
const TURN_MS = 1000;

export async function remote({ seconds, rounds }: Bench) {
  const base = realpathSync(mkdtempSync('/tmp/agentteam-bench-'));
  const [cwd, bin] = [join(base, 'project'), join(base, 'bin')];
  for (const folder of [cwd, bin]) mkdirSync(folder);
  const place = { cwd, env: { ...cleanEnvironment(base), PATH: `${bin}:/usr/bin:/bin` } };
  const run = ([program, ...args]: string[]) => execa(program, args, { ...place, extendEnv: false });
  const machine = await startOtherMachine(base, 'big', { shares: [HERE], clockAhead: false });
  installSsh(base, bin);
  const config = {
    isolation: 'worktree',
    hosts: { big: { ssh: 'big' } },
    agents: { echo: { command: PROGRAM } },
    roles: { DEV01: { agent: 'echo', host: 'big' } },
  };
  writeFileSync(join(cwd, '.agentteamrc'), JSON.stringify(config));
  await run(['git', 'init', '-q']);
  await run([
    'git',
    '-c',
    'user.name=Bench',
    '-c',
    'user.email=bench@localhost',
    'commit',
    '-q',
    '--allow-empty',
    '-m',
    'First',
  ]);

  const screens: Observer[] = [];
  try {
    await run([...AGENTTEAM, 'up']);
    for (const command of [
      [...AGENTTEAM, 'tui'],
      ['ssh', '-t', 'big', ...PROGRAM],
    ]) {
      const screen = new Observer({ command, ...place });
      screens.push(screen);
      await screen.shows(['pane 0 is up']);
      screen.stopEmulating();
    }
    const typeInTurns = async (time: number) => {
      const delays = screens.map((): number[] => []);
      for (let spent = 0; spent < time * 1000; spent += TURN_MS) {
        for (const [index, screen] of screens.entries()) {
          const end = performance.now() + TURN_MS;
          delays[index].push(...(await screen.typeWhile(() => performance.now() < end)));
        }
      }
      return delays;
    };
    await typeInTurns(seconds);
    const [ours, plain] = await typeInTurns(seconds * rounds);
    const more = median(ours) - median(plain);
    const row = (name: string, delays: number[]) =>
      `| ${name} | ${median(delays).toFixed(2)} ms | ${quantile(delays, 0.95).toFixed(2)} ms |`;
    console.log(
      [
        '\n| Key to screen on a host | Median | 95th percentile |',
        '|---|---|---|',
        row('agentteam', ours),
        row('plain ssh', plain),
      ].join('\n'),
    );
    console.log(
      `\nThat is ${more.toFixed(2)} ms more, over ${ours.length} keys. The target of ${TARGET_MS} ms is ${more <= TARGET_MS ? 'met' : 'missed'}.`,
    );
  } finally {
    await run([...AGENTTEAM, 'down']).catch(console.error);
    await machine.stop();
    await Promise.all(screens.map((screen) => screen.close()));
    rmSync(base, { recursive: true, force: true, maxRetries: 5 });
  }
}
