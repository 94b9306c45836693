// Records the project that system/upgrade.test.ts goes on with. It needs a compiled checkout of commit b704357:
//   npx tsx test/upgrade/record.ts CHECKOUT
// The archive stands for what users have on disk, so it must never be recorded with a later release.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { readJsonLines } from '../support/role.ts';
import { until } from '../support/wait.ts';
import { ARCHIVE, CONFIG } from './project.ts';

const program = join(process.argv[2], 'bin/agentteam.js');
const base = mkdtempSync('/tmp/v1-');
const root = join(base, 'shop');
const env = {
  PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
  HOME: join(base, 'home'),
  SCRIPT_DIR: join(base, 'scripts'),
  AGENTTEAM_RUNTIME_DIR: join(base, 'run'),
};
const options = { cwd: root, env, extendEnv: false };
const cli = (role: string, ...args: string[]) =>
  execa(process.execPath, [program, ...args], { ...options, env: { ...env, AGENTTEAM_ROLE: role } });
const git = (...args: string[]) =>
  execa('git', ['-c', 'user.name=Person', '-c', 'user.email=person@example.com', ...args], options);
const journal = () => readJsonLines(join(root, 'ai_team/patrol_logs/journal.jsonl'));
const write = (path: string, text: string) => {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
};
const edit = (file: string, text: string) =>
  write(join(readJsonLines(join(env.SCRIPT_DIR, 'DEV01.log')).findLast(({ cwd }) => cwd).cwd, file), text);

function given(title: string): Promise<string> {
  const tasks = join(root, 'ai_team/tasks');
  const delivered = () => journal().flatMap(({ type, tickets }) => (type === 'delivered' ? tickets : []));
  const hasTitle = ({ id }) => readFileSync(join(tasks, `${id}.md`), 'utf8').includes(`# ${title}`);
  return until(
    () => delivered().find(hasTitle)?.id,
    () => `${title} among ${existsSync(tasks) && readdirSync(tasks)}`,
  );
}

for (const folder of [env.HOME, env.SCRIPT_DIR]) mkdirSync(folder);
write(join(root, '.agentteamrc'), CONFIG);
write(join(root, '.gitignore'), '.agentteamrc\n');
write(join(root, 'src/shop.txt'), 'shop\n');
write(join(root, 'feature_list.json'), JSON.stringify(['a', 'b', 'c'].map((id) => ({ id, title: id, passes: false }))));
await git('init', '-q', '-b', 'main', '--template=');
await git('add', '-A');
await git('commit', '-qm', 'First');

const run = cli('', 'run');
run.catch(() => {});
for (const step of ['build: a', 'polish: a', 'build: b']) {
  const task = await given(step);
  edit(`src/${step.replace(': ', '-')}.txt`, `${step}\n`);
  await cli('DEV01', 'reply', task, '--verdict', 'pass', '--body', 'Done');
}
await given('polish: b');
edit('src/polish-b.txt', 'half\n');
await cli('PM01', 'send', 'OPS01', 'Deploy to staging');
await until(
  async () => JSON.parse((await cli('', 'status', '--json')).stdout).approvals.length,
  () => 'the approval',
);

// As after a power cut: nothing gets to tidy up.
run.kill('SIGKILL');
for (const { type, pid } of journal()) if (type === 'up') process.kill(pid, 'SIGKILL');
rmSync(join(root, '.agentteamrc'));
for (const name of ['bin', 'server.log']) rmSync(join(root, 'ai_team/patrol_logs', name), { recursive: true });
await execa('tar', ['-czf', ARCHIVE, '--owner=0', '--group=0', '--numeric-owner', 'shop', 'home'], { cwd: base });
rmSync(base, { recursive: true });
