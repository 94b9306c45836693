import { expect, test } from 'vitest';
import { makeTeam, startTeam } from '../support/team.ts';

test('detaching stops nothing, and attaching again restores every screen', async () => {
  const team = makeTeam({ roles: ['PM01', 'DEV01'] });
  const first = await team.attach();
  await team.role('PM01').order({ say: '\x1b[31m限流 limiter\x1b[0m' });
  await first.waitFor('限流 limiter');
  first.press('C-b', 'd');
  expect(await first.ended()).toBe('exit code 0');
  expect(first.terminal.buffer.active.type).toBe('normal');
  expect(first.text()).toContain('Detached');

  const task = team.drop('PM01', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(task);
  const second = await team.attach();
  await second.waitFor(`got ${task.id}`);
  await second.waitFor('限流 limiter');
  const cell = second.terminal.buffer.active
    .getLine(second.lines().findIndex((line) => line.startsWith('限')))
    .getCell(0);
  expect([cell.getWidth(), cell.getFgColor()]).toEqual([2, 1]);
});

test.each(['SIGHUP', 'SIGTERM'])('after %s the terminal is restored and the team works on', async (signal) => {
  const team = await startTeam({ roles: ['PM01'] });
  const screen = await team.attach();
  await screen.waitFor('agent PM01');
  process.kill(screen.pid, signal);
  await screen.ended();

  expect(screen.terminal.buffer.active.type).toBe('normal');
  expect(screen.terminal.modes).toMatchObject({ bracketedPasteMode: false, wraparoundMode: true });
  await team.waitForReceipt(team.drop('ADMIN', 'PM01', 'Still there?'));
});

test('a client whose server is killed says so, and restores the terminal', async () => {
  const team = await startTeam({ roles: ['PM01'] });
  const screen = await team.attach();
  await screen.waitFor('agent PM01');
  await team.killHost();

  expect(await screen.ended()).toBe('exit code 1');
  expect(screen.terminal.buffer.active.type).toBe('normal');
  expect(screen.text()).toContain('The team has gone');
});
