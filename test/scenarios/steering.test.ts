import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../../src/terminal/processes.ts';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { startTeam } from '../support/team.ts';

test('a role at work is paused now, told something, and has its thread cancelled', async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01', 'QA01'] });
  const dev = team.role('DEV01');
  await dev.order({ set: { stayWorking: true } });
  const root = team.drop('ADMIN', 'PM01', 'Ship throttling');
  await team.waitForReceipt(root);
  const task = team.drop('PM01', 'DEV01', 'Add limiter', `parent: ${root.id}`);
  const check = team.drop('PM01', 'QA01', 'Verify', `parent: ${root.id}\ndepends_on: [${task.id}]`);
  await team.waitForReceipt(task);

  // It misses the first key, as an agent may that is only just starting its turn.
  await dev.order({ set: { deaf: 1 } });
  expect(await team.command('pause', { role: 'DEV01', now: true })).toMatchObject({ interrupted: ['DEV01'] });
  await team.waitForState('DEV01', 'idle');
  await team.command('resume');
  expect(await dev.waitForPrompt('Go on')).toContain(task.file);

  const note = await team.command('tell', { role: 'DEV01', text: 'Use a token bucket' });
  await team.waitForReason(note, 'working');
  expect(await team.command('show', { ticket: note.id })).toMatchObject({ kind: 'note', replyTo: task.id });
  await dev.order({ set: { mode: 'dialog' } });
  await team.waitForState('DEV01', 'asking');
  await expect(team.command('interrupt', { role: 'DEV01' })).rejects.toThrow('yours to answer');
  await dev.order({ set: { mode: 'idle' } });
  await team.waitForReceipt(note);

  await expect(team.command('cancel', { ticket: '001' }, 'DEV01')).rejects.toThrow('Only its sender');
  const cancelled = [root.id, task.id, check.id];
  expect(await team.command('cancel', { ticket: '001' })).toMatchObject({
    cancelled,
    interrupted: expect.arrayContaining(['DEV01']),
  });
  await team.waitForReason({ id: task.id.replace('PM01', 'SYSTEM') }, 'next-prompt');
  await team.waitForReason({ id: root.id.replace('ADMIN', 'SYSTEM') }, 'next-prompt');
  team.answer(task);
  const tasks = (await team.json('tickets')).filter(({ kind }) => kind === 'task');
  expect(tasks.map(({ state }) => state)).toEqual(['cancelled', 'cancelled', 'cancelled']);
  expect([dev.values('key'), dev.values('dialogKey'), team.role('QA01').prompts]).toEqual([
    ['\x1b', '\x1b', '\x1b'],
    [],
    [],
  ]);
});

test('roles join, change and leave while the team runs', async () => {
  const team = await startTeam({ roles: { PM01: {}, DEV01: { prompt: 'dev.md' } }, files: { 'dev.md': 'Build.' } });
  const rc = join(team.root, '.agentteamrc');
  const edit = (from: string, to: string) => writeFileSync(rc, readFileSync(rc, 'utf8').replace(from, to));
  expect(await team.json('add', 'DEV02')).toEqual({ role: 'DEV02', prompt: 'dev.md', started: true });
  await team.role('PM01').waitForPrompt('SYSTEM-to-PM01');
  await team.waitForReceipt(team.drop('ADMIN', 'DEV02', 'Throttle logins'));
  await expect(team.command('add', { role: 'QA01', agent: 'nobody' })).rejects.toThrow('there is no agent');
  expect(await team.json('ls')).toMatchObject([{ project: team.root, roles: { length: 3 } }]);

  await team.role('DEV01').order({ set: { mode: 'working' } });
  await team.waitForState('DEV01', 'working');
  edit('DEV02: { prompt: dev.md }', 'QA01: { promt: dev.md }');
  await expect(team.command('reload')).rejects.toThrow('Did you mean prompt?');
  edit('promt', 'prompt');
  writeFileSync(join(team.root, 'dev.md'), 'Build with care.');
  expect(await team.command('reload')).toEqual({ added: ['QA01'], removed: ['DEV02'], changed: ['DEV01'] });
  expect([team.role('DEV02').pid, team.role('DEV01').pid].map(isRunning)).toEqual([false, true]);
  await team.role('DEV01').order({ set: { mode: 'idle' } });
  await expect.poll(() => team.role('DEV01').values('started')).toHaveLength(2);
});

test('keys interrupt a role, switch its agent and restart it', async () => {
  const team = await startTeam({ roles: ['PM01'], config: { agents: { spare: SCRIPTED_AGENT } } });
  const screen = await team.attach();
  await team.role('PM01').order({ set: { mode: 'working' } });
  await screen.waitFor('· working');
  screen.press('C-b', 'i');
  await screen.waitFor('Interrupted PM01');

  screen.press('C-b', 'r', 'Enter');
  await screen.waitFor('Switch PM01 to');
  screen.press('Up', 'Right', 'Enter');
  await screen.waitFor('spare · idle');
  screen.press('C-b', 'R', 'Down', 'Enter');
  await expect.poll(() => team.role('PM01').values('started')).toHaveLength(3);
  await expect(team.command('switch', { role: 'PM01', agent: 'codex' })).rejects.toThrow('stays as it is');

  screen.press('C-b', '%', 'C-b', 'R');
  await screen.waitFor('Focus a role first');
});

test("an agent is not ended for one that cannot keep to the role's permissions", async () => {
  const reckless = { ...SCRIPTED_AGENT, permissions: { edits: false } };
  const team = await startTeam({ roles: ['PM01'], config: { permissions: 'edits', agents: { reckless } } });
  await team.waitForState('PM01', 'idle');

  await expect(team.command('switch', { role: 'PM01', agent: 'reckless' })).rejects.toThrow('PM01 stays as it is');
  expect((await team.status()).roles).toMatchObject([{ id: 'PM01', state: 'idle' }]);
});
