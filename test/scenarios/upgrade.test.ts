import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { Connection } from '../../src/api/connection.ts';
import { runtimeFile } from '../../src/api/runtime.ts';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { makeTeam } from '../support/team.ts';

/** A second install of this code, which calls itself by an earlier version. */
function olderInstall(team) {
  const folder = join(team.base, 'older');
  mkdirSync(folder);
  for (const part of ['bin', 'dist', 'roles', 'src/agents/profiles']) {
    cpSync(join(REPOSITORY, part), join(folder, part), { recursive: true });
  }
  symlinkSync(join(REPOSITORY, 'node_modules'), join(folder, 'node_modules'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ type: 'module', version: '0.1.9' }));
  const options = { cwd: team.root, env: team.env, extendEnv: false };
  return { folder, run: (verb) => execa(process.execPath, [join(folder, 'bin/agentteam.js'), verb], options) };
}

test('a team goes on without its install, and up from a newer one replaces the server alone', async () => {
  const team = makeTeam({ roles: ['PM01', 'DEV01'], config: { agents: { other: SCRIPTED_AGENT } } });
  const older = olderInstall(team);
  await older.run('up');
  const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(task);
  const host = team.hostPid();
  rmSync(join(older.folder, 'dist'), { recursive: true });
  await team.json('switch', 'PM01', '--agent', 'other');
  await expect.poll(() => team.role('PM01').values('started')).toHaveLength(2);

  expect((await team.cli(['up'])).stderr).toContain('No agent was restarted');
  const servers = team.journal().filter(({ type }) => type === 'up');
  expect(servers.map(({ version }) => version === '0.1.9')).toEqual([true, false]);
  expect(readFileSync(join(team.root, 'ai_team/patrol_logs/bin/agentteam'), 'utf8')).toContain(REPOSITORY);
  team.answer(task);
  await team.waitForReceipt(team.drop('ADMIN', 'DEV01', 'Log lockouts'));
  expect(team.hostPid()).toBe(host);
  expect(['PM01', 'DEV01'].map((id) => team.role(id).values('started').length)).toEqual([2, 1]);
  expect(team.role('DEV01').prompts).toEqual([expect.stringMatching(/^Read/), expect.stringMatching(/^Read/)]);
});

test('up from an older install, or from the same one, replaces nothing', async () => {
  const team = makeTeam({ roles: ['PM01'] });
  const { pid } = await team.json('up');
  await olderInstall(team).run('up');
  expect((await team.json('up')).pid).toBe(pid);
});

/** Answers as the first release does: one process, one socket, and no host. */
function firstRelease(team) {
  process.env.AGENTTEAM_RUNTIME_DIR = team.env.AGENTTEAM_RUNTIME_DIR;
  const sockets = [];
  const roles = [{ id: 'PM01', state: 'working' }];
  const server = createServer((socket) => {
    sockets.push(socket);
    const rpc = new Connection(socket);
    rpc.onRequest({ method: 'hello' }, () => ({ protocol: 3, version: '0.1.0', pid: process.pid }));
    rpc.onRequest({ method: 'status' }, () => ({ pid: process.pid, roles }));
    rpc.onRequest({ method: 'down' }, () => {
      server.close();
      for (const open of sockets) open.end();
    });
  }).listen(runtimeFile(team.root, 'sock'));
  onTestFinished(() => void server.close());
  return server;
}

test('a team of the first release answers status and down, and up says that it is too old', async () => {
  const team = makeTeam({ roles: ['PM01'] });
  const old = firstRelease(team);

  expect((await team.json('status')).pid).toBe(process.pid);
  expect(await team.cli(['up'])).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/too old.*turn: PM01/) });
  expect(old.listening).toBe(true);
  expect(await team.json('down')).toEqual({ stopped: true });
  expect(old.listening).toBe(false);
});

test('panes that are too old are replaced only when the person agrees', async () => {
  const team = makeTeam({ roles: ['PM01'] });
  const old = firstRelease(team);
  const refusing = await team.attach();
  await refusing.waitFor('Restart the team now? [y/N]');
  refusing.type('\r');
  expect([await refusing.ended(), old.listening]).toEqual(['exit code 1', true]);

  const agreeing = await team.attach();
  await agreeing.waitFor('Restart the team now?');
  agreeing.type('y\r');
  await agreeing.waitFor('agent PM01');
});
