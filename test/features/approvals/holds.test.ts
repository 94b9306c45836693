import { expect, test } from 'vitest';
import { plan } from '../../../test/support/plan-input.ts';
import { id, planInput } from '../../support/plan-input.ts';
import { ticketBoard } from '../../support/play.ts';
import { startTeam } from '../../support/team.ts';

test('a thread that passes its limit is held, and a release gives it as many tasks again', () => {
  const done = `---\nparent: ${id('001-ADMIN-to-PM01')}\nstatus: done\n---`;
  const open = done.replace('status: done\n', '');
  const config = 'roles: { PM01, DEV01, QA01 }\nlimits: { thread_tasks: 2 }';
  const tickets = {
    '001-ADMIN-to-PM01': '# A',
    '002-PM01-to-DEV01': done,
    '003-PM01-to-DEV01': open,
    '004-PM01-to-QA01': open,
    '005-QA01-to-PM01': open,
  };
  const looping = (events = []) =>
    [...plan(planInput({ tickets, config, events })).waiting].flatMap(([ticket, { reason }]) =>
      reason === 'loop' ? ticket.split('-')[2] : [],
    );

  expect(looping()).toEqual(['003', '004', '005']);
  expect(looping([{ type: 'released', ticket: id('003-PM01-to-DEV01') }])).toEqual(['005']);
});

test('a role takes tasks only from those it accepts, each in a fresh conversation, and can be briefed again', async () => {
  const team = await startTeam({ roles: { PM01: {}, QA01: {}, DEV01: { accepts: ['PM'], fresh: true } } });
  const files = ticketBoard(team);
  const stray = team.drop('QA01', 'DEV01', 'Patch it quickly');
  expect(await team.waitForReason(stray, 'held')).toContain('only from PM');
  await team.role('QA01').waitForPrompt('001-SYSTEM-to-QA01');

  team.drop('PM01', 'DEV01', 'First');
  files.reply(await files.given('First'));
  const before = team.role('DEV01').pid;
  team.drop('ADMIN', 'DEV01', 'Second');
  await files.given('Second');
  expect(team.role('DEV01').values('started')).toEqual([before, expect.any(Number)]);

  await team.command('remember', { text: 'Lockouts last one hour' });
  const { file } = await team.command('brief', { role: 'DEV01' });
  await team.role('DEV01').waitForPrompt(file);
  expect(await team.command('search', { text: 'HOUR lockouts' })).toMatchObject([
    { file: 'ai_team/memories/decisions.md' },
  ]);
  expect(await team.command('search', { text: 'memories/decisions.md' })).toMatchObject([{ file }]);
});
