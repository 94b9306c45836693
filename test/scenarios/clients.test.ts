import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { callCommand, connect, connectHost } from '../../src/api/client.ts';
import { Connection } from '../../src/api/connection.ts';
import * as contract from '../../src/api/contract.ts';
import { replaceServer } from '../../src/api/host.ts';
import * as panes from '../../src/api/panes.ts';
import { runtimeFile } from '../../src/api/runtime.ts';
import { writeFiles } from '../support/scratch.ts';
import { makeTeam, startTeam } from '../support/team.ts';

test('clients of different sizes each have their focus, and a frozen one holds nobody up', async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01'] });
  const [desk, phone] = await Promise.all([team.attach(), team.attach({ cols: 50, rows: 20 })]);
  await Promise.all([desk.waitFor('agent DEV01'), phone.waitFor('agent PM01')]);
  phone.click(phone.find('2 DEV01'));
  phone.type('from the phone');
  desk.type('from the desk');
  await desk.waitFor(/agent PM01.*> from the desk.*agent DEV01.*> from the phone/s);

  phone.type('\x02"stty size\r');
  await phone.waitFor(/^\d+ 50$/m);
  desk.type('\x023stty size\r');
  await desk.waitFor(/^\d+ 129 /m);

  process.kill(phone.pid, 'SIGSTOP');
  desk.type('seq 300000; echo flood" "over\r');
  await desk.waitFor('flood over');
  process.kill(phone.pid, 'SIGCONT');
  await phone.waitFor('flood over');
});

test('the host and the server take nothing from a read-only client', async () => {
  const team = await startTeam({ roles: ['PM01'] });
  await team.waitForState('PM01', 'idle');
  const client = await connect(team.root);
  onTestFinished(client.close);
  const { rpc, close } = await connectHost(team.root);
  onTestFinished(close);
  await Promise.all([rpc.sendRequest(contract.readOnly), client.rpc.sendRequest(contract.readOnly)]);
  const { layout } = await rpc.sendRequest(panes.watch);
  rpc.sendNotification(panes.input, { pane: 'PM01', bytes: 'typed\r' });
  rpc.sendNotification(panes.pointer, { pane: 'PM01', bytes: 'pointed\r' });
  rpc.sendNotification(panes.arrange, { ...layout, treeWidth: 99 });
  for (const attempt of [
    () => rpc.sendRequest(contract.down),
    () => rpc.sendRequest(replaceServer, { command: ['true'] }),
    () => client.rpc.sendRequest(contract.down),
    () => rpc.sendRequest(panes.openShell, { id: ':shell1', beside: 'PM01', layout }),
    () => callCommand(client, 'send', { role: 'PM01', title: 'No' }, 'ADMIN'),
  ]) {
    await expect(attempt()).rejects.toThrow('read-only');
  }

  const screen = await team.attach({ args: ['--read-only'] });
  await screen.waitFor(/agent PM01.*shop read-only/s);
  expect(screen.find(' Tickets').x).toBe(130);
  screen.type('typed\r');
  await screen.waitFor('This client is read-only');
  const task = team.drop('ADMIN', 'PM01', 'Still routed');
  await team.waitForReceipt(task);
  expect(await callCommand(client, 'show', { ticket: task.id }, 'ADMIN')).toMatchObject({ id: task.id });
  expect(team.role('PM01').prompts).toEqual([expect.stringMatching(/^Read /)]);
});

test("the person's keys outrank the project's, and the palette runs the command table", async () => {
  const keys = { prefix: 'C-x', bindings: { palette: ';' } };
  const team = await startTeam({ roles: ['PM01', 'DEV01'], config: { keys } });
  writeFiles(team.home, { '.config/agentteam/config.yaml': 'keys: { prefix: C-a }' });
  const screen = await team.attach({ env: { NO_COLOR: '1' } });
  await screen.waitFor('C-a ? help');

  screen.type('\x01;sen\td\t"Throttle logins" --priority P0\r');
  await team.role('DEV01').waitForPrompt('ADMIN-to-DEV01');
  await screen.waitForGone('running;');
  screen.type('\x01;stts\r\r');
  await screen.waitFor(/agentteam status.*ROLE +AGENT/s);
  screen.type('q\x01;pause QA01\r');
  await screen.waitFor('There is no role QA01');
  expect(screen.raw()).toMatch(/\x1b\[(?:0;)?(?:1;7|7;1)m/);
  expect(screen.raw()).not.toMatch(/\x1b\[(?:\d+;)*[349]\d(?:;\d+)*m/);
});

test('a client tells the person what to do about a server of another version', async () => {
  const team = makeTeam({ roles: ['PM01'] });
  process.env.AGENTTEAM_RUNTIME_DIR = team.env.AGENTTEAM_RUNTIME_DIR;
  const old = createServer((socket) => {
    const rpc = new Connection(socket);
    rpc.onRequest(contract.hello, () => ({ protocol: 0, version: '0.0.1', pid: process.pid }));
  }).listen(runtimeFile(team.root, 'sock'));
  onTestFinished(() => void old.close());
  const screen = await team.attach();

  expect(await screen.ended()).toBe('exit code 1');
  expect(screen.text()).toMatch(/server is agentteam 0\.0\.1 .* Run `agentteam down`, then `agentteam up`/);
});
