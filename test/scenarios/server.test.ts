import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../../src/terminal/processes.ts';
import { makeTeam, startTeam } from '../support/team.ts';

test('servers that start at once end up as one', async () => {
  const team = makeTeam({ roles: ['PM01'] });
  const answers = await Promise.all([team.json('up'), team.json('up'), team.json('up')]);

  expect(new Set(answers.map(({ pid }) => pid)).size).toBe(1);
  expect(team.journal().filter(({ type }) => type === 'launched')).toHaveLength(1);
});

test('down ends every process that we started, and no other', async () => {
  const team = await startTeam({ roles: ['PM01'] });
  const bystander = execa('sleep', ['600'], { cwd: team.root, env: team.env, reject: false });
  onTestFinished(() => void bystander.kill());
  const pm = team.role('PM01');
  await pm.order({ daemon: true });
  await expect.poll(() => pm.values('daemon')).toHaveLength(1);

  expect(await team.json('down')).toEqual({ stopped: true });
  expect([pm.pid, ...pm.values('daemon'), bystander.pid].map(isRunning)).toEqual([false, false, true]);
  expect(await team.cli(['status'])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('not running') });
});

test('after the host is killed the task in hand is resumed, and one written meanwhile follows as new', async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01'] });
  const first = team.drop('PM01', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(first);
  await team.killHost();
  const second = team.drop('PM01', 'DEV01', 'Log lockouts');

  await team.json('up');
  await team.role('DEV01').waitForPrompt('Resuming');
  await team.waitForReason(second, 'busy');
  team.answer(first);
  await team.role('DEV01').waitForPrompt(second.file);
  expect(team.role('DEV01').prompts.map((prompt) => /^(\w+).*-(\d{3})-PM01/.exec(prompt).slice(1))).toEqual([
    ['Read', '001'],
    ['Resuming', '001'],
    ['Read', '002'],
  ]);
});

test('what an agent started is ended even if its host died before the launch was journaled', async () => {
  const team = await startTeam({ roles: ['PM01'] });
  await team.role('PM01').order({ daemon: true });
  await expect.poll(() => team.role('PM01').values('daemon')).toHaveLength(1);
  const [daemon] = team.role('PM01').values('daemon');
  await team.killHost();
  const earlier = team.journal().filter(({ type }) => type !== 'launched');
  const text = earlier.map((line) => `${JSON.stringify(line)}\n`).join('');
  writeFileSync(join(team.root, 'ai_team/patrol_logs/journal.jsonl'), text);
  expect(isRunning(daemon)).toBe(true);

  await team.json('up');

  expect(isRunning(daemon)).toBe(false);
});

test('a missing program stops only its own pane, and says why', async () => {
  const team = makeTeam({ roles: { PM01: {}, DEV01: { agent: 'claude' } } });
  expect((await team.cli(['up'])).stdout).toMatch(
    /DEV01 is not running: the program "claude" was not found.*npm install -g/,
  );

  await team.waitForReason(team.drop('PM01', 'DEV01', 'Throttle logins'), 'exited');
  await team.waitForReceipt(team.drop('ADMIN', 'PM01', 'Plan the week'));
});

test("a pane knows its role and project, and nothing of an outer agent's session", async () => {
  const outer = {
    CLAUDECODE: '1',
    CLAUDE_CODE_CHILD_SESSION: '1',
    TMUX: 'outer',
    VTE_VERSION: '7600',
    WT_SESSION: 'x',
  };
  const team = await startTeam({ roles: { PM01: { env: { PORT: 8080 } } }, env: outer });
  await team.waitForState('PM01', 'idle');
  const [env] = team.role('PM01').values('env');

  expect(env).toMatchObject({ AGENTTEAM_ROLE: 'PM01', AGENTTEAM_PROJECT: team.root, PORT: '8080' });
  expect([...Object.keys(outer), 'NODE_ENV'].filter((name) => name in env)).toEqual([]);
  const { stdout } = await execa('agentteam', ['send', 'ADMIN', 'Hello'], { cwd: '/', env, extendEnv: false });
  expect(stdout).toMatch(/001-PM01-to-ADMIN\.md$/m);
});

test('a server whose project is moved away stops, and makes nothing in its place', async () => {
  const team = await startTeam({ roles: ['PM01'] });
  await team.waitForState('PM01', 'idle');
  const pids = [team.hostPid(), (await team.status()).pid, team.role('PM01').pid];
  renameSync(team.root, `${team.root}-moved`);

  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  expect(existsSync(team.root)).toBe(false);
});
