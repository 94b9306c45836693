import { expect, test } from 'vitest';
import { startTeam } from '../../support/team.ts';
import { startBuilders } from '../changes/team.ts';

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

test('status says once that a change is ready, and after its merge nothing is left to read', async () => {
  const team = await startBuilders({ roles: ['DEV01'], config: { isolation: 'worktree' } });
  const needs = async () => (await team.cli(['status'])).stdout.match(/Needs you.*/g);
  const outcomes = async () => (await team.status()).attention.map(({ text }) => text);
  const change = await team.ready('Reword', { 'a.txt': 'a\n' });
  await expect.poll(outcomes, { timeout: 20_000 }).toEqual(['SYSTEM: Re: Reword']);
  expect(await needs()).toEqual(['Needs you: Reword is ready']);

  await team.command('merge', { ticket: change.id });
  await team.becomes(change, 'merged');
  expect(await outcomes()).toEqual([]);
  expect(await needs()).toBeNull();
  const read = () => team.journal().flatMap(({ receipt, tickets }) => (receipt === 'read' ? tickets : []));
  await expect.poll(read).toMatchObject([{ id: change.id.replace('ADMIN-to-SYSTEM', 'SYSTEM-to-ADMIN') }]);
  await expect.poll(async () => (await team.cli(['archive', change.id])).stderr).toBe('');
});

test('a late reply to a cancelled task does not say that it is done', async () => {
  const team = await startTeam({ roles: ['PM01'] });
  const task = team.drop('ADMIN', 'PM01', 'Deploy');
  await team.waitForReceipt(task);
  await team.command('cancel', { ticket: task.id });
  team.answer(task);
  const titles = async () => (await team.status()).inbox.map(({ title }) => title);
  await expect.poll(titles, { timeout: 20_000 }).toEqual(['PM01 replied to Deploy, which was called off']);
});

test('mark-read --all clears replies and notes, and leaves what waits for an answer', async () => {
  const team = await startTeam({ roles: ['DEV01', 'DEV02', 'DEV03'] });
  for (const [role, verdict] of Object.entries({ DEV01: 'pass', DEV02: 'fail', DEV03: 'question' })) {
    const task = team.drop('ADMIN', role, 'Deploy');
    await team.waitForReceipt(task);
    team.answer(task, verdict);
  }
  team.drop('DEV01', 'ADMIN', 'The disk is nearly full', 'type: note');
  team.drop('DEV01', 'ADMIN', 'Buy a disk');
  const kinds = async () => (await team.status()).inbox.map(({ kind }) => kind);
  await expect.poll(kinds).toEqual(['question', 'task', 'failed', 'message', 'message']);

  for (const args of [[], ['001', '--all']])
    expect((await team.cli(['mark-read', ...args])).stderr).toContain('Name one ticket, or give --all.');
  await team.json('mark-read', '--all');
  await expect.poll(kinds).toEqual(['question', 'task']);
});

test("a failed change gives its latest reason once, without its check's output", async () => {
  const roles = { DEV01: { check: 'test ! -e a.txt' } };
  const team = await startBuilders({ roles, config: { isolation: 'worktree', limits: { rounds: 1 } } });
  const change = await team.ask('Reword');
  await team.build('Reword', { 'a.txt': 'a\n' });
  const items = async () => (await team.status()).inbox.map(({ title, detail }) => [title, detail]);
  await expect.poll(items).toEqual([['Reword has failed', 'The step build failed its check `test ! -e a.txt`.']]);

  const [first] = (await team.status()).inbox;
  await team.command('revise', { change: change.id, text: 'Try again' });
  await team.build('Reword', { 'a.txt': 'b\n' });
  const tickets = async () => (await team.status()).inbox.map(({ ticket }) => ticket);
  await expect.poll(tickets).toEqual([`${first.ticket}-2`]);
});
