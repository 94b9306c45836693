import { expect, test } from 'vitest';
import { HOOKED_AGENT } from '../support/role.ts';
import { startTeam } from '../support/team.ts';
import { until } from '../support/wait.ts';

/** Makes tool calls until the role has heard this many messages, and returns the last. */
async function hear(role, count: number): Promise<string> {
  await until(
    async () => role.order({ tool: {} }).then(() => role.values('heard').length >= count),
    () => 'a message',
  );
  return role.values('heard').at(-1);
}

test('the person reaches a role at its next tool call, once and with no key, and a missed message is typed', async () => {
  const team = await startTeam({ roles: { DEV01: { agent: 'hooked' } }, config: { agents: { hooked: HOOKED_AGENT } } });
  const dev = team.role('DEV01');
  await dev.order({ set: { stayWorking: true } });
  const task = team.drop('ADMIN', 'DEV01', 'Add limiter');
  await team.waitForReceipt(task);

  await dev.order({ set: { mode: 'dialog', box: 'half a thought' } });
  await team.waitForState('DEV01', 'asking');
  const first = await team.command('tell', { role: 'DEV01', text: 'Wrong branch, stop' });
  expect(first.next).toBe('It waits: DEV01 needs you, and gets this at its next tool call.');
  await dev.order({ tool: { agent_id: 'a sub-agent' } });
  expect(dev.values('heard')).toEqual([]);
  expect(await hear(dev, 1)).toMatch(/^agentteam has a message for you.*from the person.*Wrong branch, stop.*it wins/s);
  expect(await team.waitForReceipt(first)).toMatchObject({ receipt: 'mid-turn' });

  // It is taken while no server runs, and the next one must neither lose that nor type it.
  await dev.order({ set: { mode: 'working', box: '' } });
  const second = await team.command('tell', { role: 'DEV01', text: 'Use a token bucket' });
  await team.killServer();
  expect(await hear(dev, 2)).not.toContain('Wrong branch');
  await team.waitForReceipt(second);

  await team.waitForState('DEV01', 'working');
  const third = await team.command('tell', { role: 'DEV01', text: 'And log it' });
  await dev.order({ set: { mode: 'idle' } });
  expect(await dev.waitForPrompt(third.file)).toContain('from the person and follow it first');
  await team.waitForReceipt(third);
  await dev.order({ tool: {} });
  expect([dev.prompts.length, dev.values('heard').length]).toEqual([2, 2]);

  expect(await team.command('cancel', { ticket: task.id })).toMatchObject({ interrupted: [], told: ['DEV01'] });
  // This turn is interrupted if it goes on, so new words must get one of their own.
  const fourth = await team.command('tell', { role: 'DEV01', text: 'Revert your edits' });
  expect(fourth.next).toContain('once it has stopped');
  expect(await hear(dev, 3)).toMatch(/The person has cancelled 001.*write no reply/s);
  expect(dev.values('heard').join()).not.toContain('Revert');
  await dev.order({ set: { mode: 'idle' } });
  expect(await dev.waitForPrompt(fourth.file)).toContain('follow it');
  expect([dev.values('key'), dev.values('dialogKey')]).toEqual([[], []]);
});

test('an interrupt is for one turn, and tell --now delivers in the same step', async () => {
  const team = await startTeam({ roles: ['DEV01'] });
  const dev = team.role('DEV01');
  const held = team.drop('ADMIN', 'DEV01', 'Add limiter');
  await team.waitForReceipt(held);
  const queued = team.drop('ADMIN', 'DEV01', 'Add logging');
  await team.waitForState('DEV01', 'idle');
  await dev.order({ set: { stayWorking: true } });
  expect(await team.command('cancel', { ticket: held.id })).toMatchObject({ interrupted: [] });
  const { tickets } = await team.waitForReceipt(queued);
  expect(tickets.map(({ id }) => id)).toEqual([expect.stringContaining('001-SYSTEM-to-DEV01'), queued.id]);
  expect(dev.values('key')).toEqual([]);

  await dev.order({ set: { restore: dev.prompts.at(-1) } });
  const told = await team.json('tell', 'DEV01', 'Wrong branch', '--now');
  expect(told).toMatchObject({ interrupted: true, waiting: null, next: 'Interrupted DEV01. DEV01 has it.' });
  expect(dev.prompts.at(-1)).toMatch(new RegExp(`^Read ${told.file} from the person`));
  expect(dev.values('key')).toEqual(['\x1b']);

  const screen = await team.attach();
  screen.press('C-b', 'm');
  await screen.waitFor('Tell DEV01');
  screen.press('H', 'i', 'Enter');
  await screen.waitFor('scripted takes no message in mid-turn');
});
