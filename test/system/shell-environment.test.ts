import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { split } from 'shlex';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../../src/terminal/processes.ts';
import { AGENTTEAM, REPOSITORY } from '../support/sandbox.ts';
import { writeFiles } from '../support/scratch.ts';
import { openScreen } from '../support/screen.ts';
import { makeTeam } from '../support/team.ts';
import { until } from '../support/wait.ts';

test("the manual's systemd unit and SSH command find what nvm has installed", async () => {
  const team = makeTeam({ roles: ['PM01'] });
  const nvm = join(team.home, '.nvm/bin');
  mkdirSync(nvm, { recursive: true });
  symlinkSync(AGENTTEAM[0], join(nvm, 'node'));
  symlinkSync(AGENTTEAM[1], join(nvm, 'agentteam'));
  symlinkSync(team.root, join(team.home, 'shop'));
  // As on Debian and Ubuntu, where nvm adds its lines to the end of a file that only interactive shells read that far.
  writeFiles(team.home, {
    '.profile': '. ~/.bashrc\n',
    '.bashrc': `case $- in *i*) ;; *) return;; esac\nexport PATH=${nvm}:$PATH\n`,
  });
  const page = readFileSync(join(REPOSITORY, 'docs/ssh.md'), 'utf8');
  const env = { ...team.env, PATH: '/usr/bin:/bin' };

  const [file, ...args] = split(/^ExecStart=(.*)/m.exec(page)[1]);
  const options = { cwd: team.root, env, extendEnv: false, stdin: 'ignore', detached: true, reject: false } as const;
  const service = execa(file, args, options);
  onTestFinished(() => void service.kill());
  await until(
    async () => (await team.cli(['status', '--json'])).stdout.includes('"idle"'),
    () => 'the service to run its agent',
  );
  const [, remote] = /ssh -t host '(bash .*?)'/.exec(page);
  const screen = openScreen({ command: ['sh', '-c', remote], cwd: team.home, env });
  await screen.waitFor('agent PM01');

  service.kill('SIGTERM');
  expect((await service).exitCode).toBe(0);
});

test.each([[['restart', 'PM01']], [['down']]])('%j ends a dev server, and spares a tmux server', async (command) => {
  const script = `tmux -S tmux.sock -f /dev/null new -d 'setsid -f sh -c "echo \\$\\$ > orphan; exec sleep 300"; exec sleep 300'
    setsid -f sh -c 'echo $$ >> dev-servers; exec sleep 300'; echo started; exec cat`;
  const agents = { starter: { command: ['sh', '-c', script] } };
  const team = makeTeam({ roles: { PM01: { agent: 'starter' } }, config: { agents } });
  const tmux = (...args: string[]) => execa('tmux', ['-S', join(team.root, 'tmux.sock'), ...args], { reject: false });
  onTestFinished(async () => void (await tmux('kill-server')));
  await team.json('up');
  const pidIn = (file: string) =>
    until(
      async () => Number((await execa('head', ['-1', file], { cwd: team.root, reject: false })).stdout),
      () => file,
    );
  const [devServer, orphan] = [await pidIn('dev-servers'), await pidIn('orphan')];
  onTestFinished(async () => {
    await team.cli(['down']);
    const { stdout } = await execa('cat', ['orphan'], { cwd: team.root, reject: false });
    for (const pid of new Set([orphan, Number(stdout) || orphan])) if (isRunning(pid)) process.kill(pid);
  });
  const mine = Number((await tmux('new', '-d', '-P', '-F', '#{pane_pid}', '-s', 'mine', 'sleep 300')).stdout);

  await team.json(...command);
  expect([devServer, orphan, mine].map(isRunning)).toEqual([false, true, true]);
  expect((await tmux('has-session', '-t', 'mine')).exitCode).toBe(0);
});

test('where the native modules cannot load for lack of glibc, the error says so', async () => {
  const team = makeTeam({ roles: ['PM01'] });
  // What a Node for musl does with them, and says of itself.
  writeFiles(team.home, {
    'musl.cjs': `process.report.getReport = () => ({ header: {} });
      process.dlopen = () => {
        throw Object.assign(new Error('Error loading shared library ld-linux-x86-64.so.2'), { code: 'ERR_DLOPEN_FAILED' });
      };`,
  });
  const env = { NODE_OPTIONS: `--require ${join(team.home, 'musl.cjs')}` };
  for (const command of ['up', 'doctor']) {
    const { exitCode, stdout, stderr } = await team.cli([command], { env });
    expect([exitCode, stdout + stderr]).toEqual([1, expect.stringContaining('as on Alpine')]);
  }
});
