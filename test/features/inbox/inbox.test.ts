import { expect, test } from 'vitest';
import { startTeam } from '../../support/team.ts';

test('a role that is blocked stays in the inbox after its reply is read, with the team down too', async () => {
  const team = await startTeam({ roles: ['PM01'] });
  const task = team.drop('ADMIN', 'PM01', 'Deploy');
  await team.waitForReceipt(task);
  const reply = team.answer(task, 'blocked', 'I have no key. \x1b]0;x\x07');
  await expect.poll(async () => (await team.status()).inbox, { timeout: 20_000 }).toHaveLength(1);
  await team.command('mark-read', { ticket: reply.id });
  await team.json('down');
  const { stdout } = await team.cli(['inbox']);
  expect(stdout).toMatch(/^question +now +PM01 is blocked on Deploy\n.*I have no key. ␛.*\n.*agentteam reply TASK/);
});
