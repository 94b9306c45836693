import { expect, test } from 'vitest';
import { initRepository } from '../git/repository.ts';
import { ticketBoard } from '../support/play.ts';
import { writeFiles } from '../support/scratch.ts';
import { makeTeam, startTeam } from '../support/team.ts';

test("a role's task goes to another with a handover, and what waited for it follows", async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01', 'DEV02', 'QA01'] });
  const screen = await team.attach();
  await team.role('DEV01').order({ set: { stayWorking: true } });
  const task = team.drop('PM01', 'DEV01', 'Throttle logins');
  const check = team.drop('PM01', 'QA01', 'Verify', `depends_on: [${task.id}]`);
  await team.waitForReceipt(task);

  screen.press('C-b', '2', 'C-b', 'r');
  await screen.waitFor("Give DEV01's tasks to");
  screen.press('Down');
  await screen.waitFor('› DEV02');
  screen.press('Enter');
  await team.role('DEV02').waitForPrompt('003-PM01-to-DEV02.md');
  await team.waitForReason({ id: task.id.replace('PM01', 'SYSTEM') }, 'next-prompt');
  expect(team.role('DEV01').values('key')).toEqual(['\x1b']);
  await screen.waitFor('waits for 003');

  const successor = await team.json('show', '003');
  expect(successor.body).toMatch(/# Throttle logins.*## Handover.*DEV01 had begun/s);
  const late = team.answer(task);
  await team.waitForReason(late, 'next-prompt');
  expect(await team.json('show', late.id)).toMatchObject({ kind: 'note' });
  expect(await team.json('show', task.id)).toMatchObject({ state: 'superseded' });

  team.answer(successor);
  await team.role('QA01').waitForPrompt(check.file);
});

test('a task under repair is handed over once, with what it has changed', async () => {
  const team = makeTeam({ roles: { DEV01: { check: 'false' }, DEV02: {} } });
  initRepository(team.root);
  await team.json('up');
  const files = ticketBoard(team);
  const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');
  const given = await files.given('Throttle logins');
  writeFiles(team.root, { 'limiter.js': 'const attempts = 5;\n' });
  files.reply(given);
  await files.given('Repair 001: false');

  const moves = await team.json('reassign', 'DEV01', '--to', 'DEV02');
  expect(moves).toMatchObject([{ supersedes: task.id }]);
  expect((await team.command('show', { ticket: moves[0].id })).body).toContain('+const attempts = 5;');
});
