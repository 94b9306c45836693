// What it costs to open and to scroll the review of a large change.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AGENTTEAM } from '../support/sandbox.ts';
import { until } from '../support/wait.ts';
import { median, meter, quantile } from './meter.ts';
import { agentteam } from './multiplexers.ts';
import { inSession, type Session } from './session.ts';
import { Table } from './table.ts';

const FILES = 200;
/** In each file, this many lines are removed and as many added. */
const REPLACED = 50;
const OPENINGS = 5;
const PAGES = 200;
/** Only the review shows this letter, in the first file's name. */
const MARK = 'Ω';

export async function run(): Promise<void> {
  const table = new Table(['agentteam']);
  await inSession(agentteam(), { panes: ['rest'] }, async (session) => {
    await buildChange(session);
    const costs: number[] = [];
    while (costs.length < OPENINGS) {
      if (costs.length > 0) session.screen.type('q');
      await sleep(1000);
      costs.push(await cpuToOpen(session));
    }
    const delays: number[] = [];
    while (delays.length < PAGES) {
      const [drawn, typedAt] = [session.screen.arrivalOf(''), performance.now()];
      session.screen.type(' ');
      delays.push((await drawn) - typedAt);
      await sleep(100);
    }
    const name = `Open a review of ${FILES} files and ${(2 * FILES * REPLACED).toLocaleString('en')} lines, CPU`;
    table.row(name, ' ms', { agentteam: costs[0] }, { text: '500 ms', limit: 500 });
    table.row('… and again', ' ms', { agentteam: median(costs.slice(1)) });
    table.row('A page down, key to screen, median', ' ms', { agentteam: median(delays) });
    table.row('… 95th percentile', ' ms', { agentteam: quantile(delays, 0.95) }, { text: '100 ms', limit: 100 });
  });
}

/** Of all our processes and of git, until the first files have their colours. */
async function cpuToOpen(session: Session) {
  const ofGit = () => {
    const fields = readFileSync(`/proc/${session.pids.server}/stat`, 'utf8').split(' ');
    return 10 * (Number(fields[15]) + Number(fields[16]));
  };
  const [spent, before, startedAt] = [meter(session), ofGit(), performance.now()];
  const shown = session.screen.arrivalOf(MARK);
  session.screen.type('\x02v');
  await shown;
  await sleep(1000);
  return (spent().cpu / 100) * (performance.now() - startedAt) + ofGit() - before;
}

async function buildChange({ place }: Session) {
  const output = (file: string, ...args: string[]) => execFileSync(file, args, { ...place, encoding: 'utf8' });
  const git = (...args: string[]) => output('git', '-c', 'user.name=Bench', '-c', 'user.email=b@localhost', ...args);
  const command = (...args: string[]) => JSON.parse(output(AGENTTEAM[0], ...AGENTTEAM.slice(1), ...args, '--json'));
  writeFileSync(join(place.cwd, '.gitignore'), '/*\n!/src\n');
  writeSources(place.cwd, 'before');
  git('init', '-q', '-b', 'main');
  git('add', '-A');
  git('commit', '-qm', 'First');
  command('do', 'Rename everything');
  await until(
    () => existsSync(join(place.cwd, 'submitted')),
    () => 'the prompt',
  );
  writeSources([...git('worktree', 'list', '--porcelain').matchAll(/^worktree (.*)/gm)].at(-1)[1], 'after');
  const { ticket } = command('status').roles[0];
  output('env', 'AGENTTEAM_ROLE=DEV10', ...AGENTTEAM, 'reply', ticket, '--verdict', 'pass', '--body', 'Renamed.');
  await until(
    () => command('changes')[0].state === 'ready',
    () => 'the change',
    500,
  );
}

function writeSources(root: string, word: string) {
  for (let file = 0; file < FILES; file++) {
    const lines = Array.from({ length: 4 * REPLACED }, (_, line) =>
      line % 20 < 5
        ? `  const ${word}${line} = await load('${file}/${line}', { retries: ${line % 7} }); // ${word}`
        : `  total += weigh(items[${line}], "${file}");`,
    );
    const folder = join(root, 'src', `part${file % 10}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${file === 0 ? `a${MARK}` : `file${file}`}.ts`), `${lines.join('\n')}\n`);
  }
}
