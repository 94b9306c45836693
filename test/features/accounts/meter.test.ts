import { expect, test } from 'vitest';
import { startTeam } from '../../support/team.ts';

test('a turn with a dialog in it is one turn, whose time in the dialog is not work', async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01'] });
  await team.role('DEV01').order({ set: { stayWorking: true } });
  const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(task);
  const enter = async (mode, state) => {
    await team.role('DEV01').order({ set: { mode } });
    await team.waitForState('DEV01', state);
  };
  const worked = async () => (await team.command('report')).total.workingMs;
  await enter('dialog', 'asking');
  await expect.poll(worked).toBeGreaterThan(0);
  const before = await worked();
  const resumedAt = Date.now();
  await enter('working', 'working');
  await team.command('report');
  team.answer(task);
  await enter('idle', 'idle');
  await team.cli(['down']);
  const stoppedAt = team.journal().findLast(({ type }) => type === 'worked').at;

  const { roles, timeline } = await team.json('report', task.id);
  expect(roles).toMatchObject([{ id: 'DEV01', tasks: 1, turns: 1, rounds: 1, tokens: null, cost: null }]);
  expect(roles[0].workingMs).toBeGreaterThan(before);
  expect(roles[0].workingMs - before).toBeLessThanOrEqual(Date.parse(stoppedAt) - resumedAt);
  expect(timeline).toMatchObject([{ id: task.id, role: 'DEV01', state: 'done', turns: [{}] }]);
  expect((await team.cli(['report', '--markdown'])).stdout).toMatch(/^\| DEV01 \| 1 \|.*\| unknown \| █{16} \|$/m);
});
