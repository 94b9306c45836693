import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../../../src/terminal/processes.ts';
import { ticketBoard } from '../../support/play.ts';
import { makeTeam, startTeam } from '../../support/team.ts';

test('the sender hears of success only once the check has passed', async () => {
  const team = await startTeam({
    roles: { PM01: {}, DEV01: { check: 'cat fixed.txt', sections: ['Risks'] }, QA01: {} },
  });
  const files = ticketBoard(team);
  const task = team.drop('PM01', 'DEV01', 'Throttle logins');
  const dependant = team.drop('PM01', 'QA01', 'Verify', `depends_on: [${task.id}]`);
  const next = team.drop('PM01', 'DEV01', 'Log lockouts');

  files.reply(await files.given('Throttle logins'));
  files.reply(await files.given('Repair 001: sections'), { verdict: 'pass', body: '## Risks' });
  const repair = await files.given('Repair 001: cat fixed.txt');
  expect(repair.ticket.body).toMatch(/exit code 1.*No such file.*ai_team\/patrol_logs\/checks\/.*\.log/s);
  expect(files.entry(task.id).state).toBe('active');
  await team.waitForReason(dependant, 'dependency');
  await team.waitForReason(next, 'busy');
  expect(team.role('PM01').prompts).toEqual([]);

  writeFileSync(join(team.root, 'fixed.txt'), '');
  files.reply(repair, { verdict: 'pass', body: '## Risks\n\nNone left.' });
  const heard = /\S+\.md/.exec(await team.role('PM01').waitForPrompt('001-DEV01-to-PM01'))[0];
  expect(readFileSync(join(team.root, heard), 'utf8')).toContain('None left.');
  await team.waitForReceipt(dependant);
  await team.waitForReceipt(next);
  expect(team.role('PM01').prompts).toHaveLength(1);
});

test('a repair stays as it ended while the task that it repaired is away', async () => {
  const team = await startTeam({ roles: { DEV01: { check: 'false' }, QA01: {} }, config: { limits: { rounds: 2 } } });
  const files = ticketBoard(team);
  const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');
  files.reply(await files.given('Throttle logins'));
  const repair = await files.given('Repair 001');
  files.reply(repair);
  const about = () => team.journal().filter(({ ticket }) => ticket === repair.id);
  await expect.poll(() => about().at(-1)).toMatchObject({ type: 'ended', state: 'failed' });
  const before = about();

  // Git deletes and writes files one by one, so a round may see any part of a thread.
  renameSync(task.path, join(team.root, 'away.md'));
  await team.waitForReceipt(await team.command('send', { role: 'QA01', title: 'Log lockouts' }));
  expect([(await team.command('show', { ticket: repair.id })).state, about()]).toEqual(['failed', before]);
});

test('a missing or hanging check has failed, and so has a task that is only marked done', async () => {
  const team = await startTeam({
    roles: {
      PM01: {},
      DEV01: { check: 'no-such-program' },
      DEV02: { check: 'sleep 600 & echo $! > hang.pid; wait' },
      DEV03: { check: 'false' },
    },
    config: { limits: { rounds: 1, check: '2s' } },
  });
  const files = ticketBoard(team);
  const tasks = ['DEV01', 'DEV02', 'DEV03'].map((role) => team.drop('PM01', role, `For ${role}`));
  files.reply(await files.given('For DEV01'));
  files.reply(await files.given('For DEV02'));
  await files.given('For DEV03');
  writeFileSync(tasks[2].path, '# For DEV03\n\n## Status: Done\n');

  const told = await Promise.all(
    tasks.map(({ id }) => files.find(({ ticket }) => ticket.fields.key === `failed ${id}`)),
  );
  expect(told.map(({ ticket }) => /It failed: (.*?)\./.exec(ticket.body)[1])).toEqual([
    'exit code 127',
    'it did not end within 2 s',
    'exit code 1',
  ]);
  expect(tasks.map(({ id }) => files.entry(id).state)).toEqual(['failed', 'failed', 'failed']);
  expect(isRunning(Number(readFileSync(join(team.root, 'hang.pid'), 'utf8')))).toBe(false);
  expect((await team.status()).attention.filter(({ key }) => key.startsWith('failed:'))).toHaveLength(3);
  for (const note of told) await team.waitForReceipt(note);
  const received = team
    .journal()
    .flatMap(({ type, role, tickets }) => (type === 'delivered' && role === 'PM01' ? tickets : []));
  expect(received.filter(({ id }) => !id.includes('SYSTEM-to-PM01'))).toEqual([]);
});

test('a check that a dead server left running is ended, though not by a copy of the project, and run again', async () => {
  const team = await startTeam({
    roles: { DEV01: { check: 'test -f first.pid || { echo $$ > first.pid; exec sleep 600; }' } },
  });
  const files = ticketBoard(team);
  const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');
  files.reply(await files.given('Throttle logins'));
  const pid = () => Number(readFileSync(join(team.root, 'first.pid'), 'utf8'));
  await expect.poll(pid).toBeGreaterThan(0);
  // A server that sees its host go would end the check itself.
  process.kill(team.serverPid(), 'SIGSTOP');
  await Promise.all([team.killHost(), team.killServer()]);

  const copy = makeTeam({ roles: ['DEV01'] });
  cpSync(join(team.root, 'ai_team'), join(copy.root, 'ai_team'), { recursive: true });
  await copy.json('up');
  await copy.cli(['down']);
  expect(isRunning(pid())).toBe(true);

  await team.json('up');
  await files.find(({ id, state }) => id === task.id && state === 'done');
  await expect.poll(() => isRunning(pid())).toBe(false);
  expect(team.role('DEV01').prompts).toHaveLength(1);
});
