import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../../src/terminal/processes.ts';
import { AGENTTEAM } from '../support/sandbox.ts';
import { makeTeam, startTeam } from '../support/team.ts';

test('agents, the screen and typing go on when the server is killed, and no task is repeated', async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01'] });
  const [pm, dev] = [team.role('PM01'), team.role('DEV01')];
  const first = team.drop('ADMIN', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(first);
  await team.waitForState('PM01', 'idle');
  const screen = await team.attach();
  const server = team.serverPid();

  // Stopped first, so that the keys are seen to need no server.
  process.kill(server, 'SIGSTOP');
  screen.type('still here');
  await screen.waitFor('> still here');
  await team.killServer();
  const second = team.drop('ADMIN', 'DEV01', 'Log lockouts');
  await team.waitForReason(second, 'busy');
  team.answer(first);
  await dev.waitForPrompt(second.file);

  expect((await team.status()).pid).not.toBe(server);
  expect([pm.values('started').length, dev.values('started').length]).toEqual([1, 1]);
  expect(dev.prompts.map((prompt) => /^(\w+).*-(\d{3})-ADMIN/.exec(prompt).slice(1))).toEqual([
    ['Read', '001'],
    ['Read', '002'],
  ]);
  await screen.waitFor('Log lockouts');
});

test('a prompt that the host is typing as the server dies is journaled by the next server, once', async () => {
  const team = await startTeam({ roles: ['DEV01'] });
  const dev = team.role('DEV01');
  await dev.order({ set: { swallow: 2 } });
  const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');
  await expect.poll(async () => (await team.command('capture', { role: 'DEV01' })).text).toContain('Read');
  await team.killServer();

  await team.waitForReceipt(task);
  await team.killServer();
  await team.waitForReason(team.drop('ADMIN', 'DEV01', 'Log lockouts'), 'busy');
  expect(dev.prompts).toHaveLength(1);
  expect(team.journal().filter(({ type }) => type === 'delivered')).toHaveLength(1);
});

test('a server that cannot start again says why, and comes back once the config is mended', async () => {
  const team = await startTeam({ roles: ['DEV01'] });
  await team.waitForState('DEV01', 'idle');
  const file = join(team.root, '.agentteamrc');
  const config = readFileSync(file);
  const screen = await team.attach();
  writeFileSync(file, 'roles: { DEV01: { agnet: claude } }');
  await team.killServer();

  const refused = await team.cli(['status']);
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/get no tickets.*agnet/s) });
  await screen.waitFor('get no tickets');
  expect((await team.cli(['ls'])).stderr).toMatch(/get no tickets.*agnet/s);
  writeFileSync(file, config);
  await team.waitForReceipt(team.drop('ADMIN', 'DEV01', 'Throttle logins'));
  expect(team.role('DEV01').values('started')).toHaveLength(1);
});

test('a runtime folder that is deleted makes no second team', async () => {
  const team = await startTeam({ roles: ['DEV01'] });
  await team.waitForState('DEV01', 'idle');
  const { pid } = await team.status();
  rmSync(team.env.AGENTTEAM_RUNTIME_DIR, { recursive: true });

  const answers = await Promise.all([team.json('status'), team.json('up')]);
  expect(answers.map((answer) => answer.pid)).toEqual([pid, pid]);
  const elsewhere = await team.cli(['up'], { env: { AGENTTEAM_RUNTIME_DIR: join(team.base, 'other') } });
  expect(elsewhere.stderr).toContain(`running as process ${team.hostPid()}`);
  expect(team.role('DEV01').values('started')).toHaveLength(1);
});

test('serve stays in the foreground through a killed server, and ends everything on SIGTERM', async () => {
  const team = makeTeam({ roles: ['DEV01'] });
  const serve = execa(AGENTTEAM[0], [AGENTTEAM[1], 'serve'], { cwd: team.root, env: team.env, extendEnv: false });
  onTestFinished(() => void serve.kill());
  await team.waitForState('DEV01', 'idle');
  await team.killServer();
  const { pid } = await team.status();
  expect(team.hostPid()).toBe(serve.pid);

  serve.kill('SIGTERM');
  expect((await serve).exitCode).toBe(0);
  expect([pid, team.role('DEV01').pid].map(isRunning)).toEqual([false, false]);
  expect(team.journal().at(-1).type).toBe('down');
});
