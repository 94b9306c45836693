import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { startTeam } from '../support/team.ts';

/** Sets the clock of every Node process back an hour, from the moment that a file exists. */
const CLOCK = `const real = Date.now;
const now = () => real() - (require('node:fs').existsSync(__dirname + '/stepped') ? 3600000 : 0);
globalThis.Date = class extends Date {
  constructor(...args) { super(...(args.length > 0 ? args : [now()])); }
  static now = now;
};`;

test('work goes on when the clock steps back an hour', async () => {
  const folder = scratch({ 'clock.cjs': CLOCK });
  const team = await startTeam({
    roles: { PM01: {}, DEV01: { approve: true } },
    env: { NODE_OPTIONS: `--require ${join(folder, 'clock.cjs')}` },
  });
  const approved = async (title: string) => {
    const task = team.drop('PM01', 'DEV01', title);
    await team.waitForReason(task, 'approval');
    await team.command('approve', { id: task.id });
    return task;
  };
  const first = await approved('Throttle logins');
  await team.waitForReceipt(first);
  await team.waitForReceipt(team.answer(first));
  const second = await approved('Log lockouts');
  await team.waitForReceipt(second);
  await team.command('pause', { role: 'DEV01' });

  writeFileSync(join(folder, 'stepped'), '');
  await team.waitForReceipt(team.answer(second));
  const third = await approved('Unlock by mail');
  expect(await team.waitForReason(third, 'paused')).toBe('DEV01 is paused');
  await team.command('release', { ticket: third.id });
  await team.waitForReceipt(third);
  await team.waitForReceipt(team.answer(third));
});
