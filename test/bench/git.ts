// What a checkpoint costs in a large repository, and whether typing waits for it. See docs/performance.md.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { repositoryOf } from '../../src/features/changes/project.ts';
import { loadProject } from '../../src/features/load.ts';
import { checkpoint } from '../../src/git/checkpoint.ts';
import { localDate } from '../../src/support/time.ts';
import { until } from '../support/wait.ts';
import { median, quantile } from './meter.ts';
import { agentteam } from './multiplexers.ts';
import { inSession, type Session } from './session.ts';
import { Table } from './table.ts';

const FILES = 20_000;
const EDITS = 10;
const ROUNDS = 21;
const TYPING_MS = 10_000;

export async function run(): Promise<void> {
  const table = new Table(['agentteam']);
  const row = (measure: string, unit: string, figure: number, target?: { text: string; limit: number }) =>
    table.row(measure, unit, { agentteam: figure }, target);
  await inSession(agentteam(), { panes: ['echo', 'rest'] }, async (session) => {
    const without = await typeDuringTasks(session, async () => {});
    const edit = await fillRepository(session);
    const { status, taken } = await timeCheckpoints(session, edit);
    row(`\`git status\` in ${FILES.toLocaleString('en')} files`, ' ms', status);
    row('A checkpoint there', ' ms', taken, { text: '3 × `git status`', limit: 3 * status });

    const within = await typeDuringTasks(session, edit);
    const count = linesIn(session, 'ai_team/patrol_logs/journal.jsonl').filter((it) =>
      it.includes('"checkpoint"'),
    ).length;
    if (count === 0) throw new Error('The server took no checkpoint.');
    row('Key to screen during tasks with no repository, median', ' ms', median(without));
    row('… 95th percentile', ' ms', quantile(without, 0.95));
    row(`The same with ${count} checkpoints in ${TYPING_MS / 1000} s, median`, ' ms', median(within));
    row('… 95th percentile', ' ms', quantile(within, 0.95));
    row('… and the worst', ' ms', Math.max(...within));
  });
}

/** Commits the files, and returns a way to edit a few and add one, as a task would. */
async function fillRepository({ place }: Session) {
  const pathOf = (index: number) => join(place.cwd, `src/${index % 20}/${index % 1000}/file${index}.ts`);
  for (let index = 0; index < FILES; index++) {
    if (index < 1000) mkdirSync(join(pathOf(index), '..'), { recursive: true });
    writeFileSync(pathOf(index), `export const value${index} = ${index};\n`.repeat(40));
  }
  // The session's own files change all the time.
  writeFileSync(join(place.cwd, '.gitignore'), '/*\n!/src\n');
  const settings = ['-c', 'user.name=Bench', '-c', 'user.email=bench@localhost', '-c', 'gc.auto=0'];
  const git = (...args: string[]) => execFileSync('git', [...settings, ...args], place);
  git('init', '-q', '-b', 'main');
  git('add', '-A');
  git('commit', '-qm', 'First');
  git('gc', '-q');
  // Git reads again every file that is as new as its index.
  await sleep(1100);
  git('status');
  let count = 0;
  return async () => {
    for (let index = 0; index < EDITS; index++) await writeFile(pathOf(index * 1999), `${++count}\n`);
    await writeFile(join(place.cwd, 'src/new.ts'), `${count}\n`);
  };
}

/** The two take turns, and both are started from Node, as the server starts git. */
async function timeCheckpoints({ place }: Session, edit: () => Promise<void>) {
  const project = loadProject(place.cwd);
  const time = async (work: () => Promise<unknown>) => {
    const startedAt = performance.now();
    await work();
    return performance.now() - startedAt;
  };
  const [status, taken] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    await edit();
    status.push(await time(() => execa('git', ['status'], { ...place, extendEnv: false })));
    taken.push(await time(async () => checkpoint(await repositoryOf(project), 'Bench')));
  }
  return { status: median(status), taken: median(taken) };
}

/** Types in one pane while the role in the other does task after task. Writing must not block: we are timing keys. */
async function typeDuringTasks(session: Session, edit: () => Promise<void>) {
  const end = performance.now() + TYPING_MS;
  const goOn = () => performance.now() < end;
  const typing = session.screen.typeWhile(goOn);
  for (let count = linesIn(session, 'submitted').length; goOn(); count++) {
    const stem = join(session.place.cwd, `ai_team/tasks/TASK-${localDate(Date.now())}-${101 + count}`);
    await writeFile(`${stem}-ADMIN-to-DEV11.md`, '# Throttle logins\n');
    await until(
      () => linesIn(session, 'submitted')[count],
      () => 'the prompt',
    );
    await edit();
    await writeFile(`${stem}-DEV11-to-ADMIN.md`, '---\ntype: reply\nverdict: pass\n---\n# Done\n');
  }
  return typing;
}

function linesIn({ place: { cwd } }: Session, file: string) {
  return existsSync(join(cwd, file)) ? readFileSync(join(cwd, file), 'utf8').split('\n').slice(0, -1) : [];
}
