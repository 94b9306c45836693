import { expect, test } from 'vitest';
import { ticketBoard } from '../support/play.ts';
import { startTeam } from '../support/team.ts';

test('the person writes a ticket, reads the question that comes back, and answers it', async () => {
  const team = await startTeam({ roles: ['PM01'] });
  const screen = await team.attach();
  screen.press('C-b', 'n', 'Tab');
  screen.type('Three strikes');
  screen.press('Enter');
  await screen.waitFor('title: it must not be empty');
  screen.type('Throttle logins');
  screen.press('Enter');
  await team.role('PM01').waitForPrompt('001-ADMIN-to-PM01.md');
  const task = await team.json('show', '001');
  expect(task.body).toBe('# Throttle logins\n\nThree strikes\n');

  team.answer(task, 'question', '- Lock for **how long**?');
  await screen.waitFor('◆ 001 Report');
  screen.press('C-b', 't', 'Enter');
  await screen.waitFor('• Lock for how long?');
  screen.press('a');
  screen.type('One hour');
  screen.press('Enter');

  await team.role('PM01').waitForPrompt('001-ADMIN-to-PM01-2.md');
  await screen.waitFor('● 001 Throttle logins');
  expect((await team.status()).attention).toEqual([]);

  screen.press('g', 'Left');
  await screen.waitFor('▸● 001 Throttle logins');
});

test("the form for a step's question shows the question, and no command to answer it with", async () => {
  const team = await startTeam({
    roles: ['DEV01'],
    config: { workflows: { feature: { steps: [{ id: 'build', role: 'DEV01' }] } } },
  });
  const files = ticketBoard(team);
  const screen = await team.attach();
  await team.command('start', { workflow: 'feature', title: 'Throttle logins' });
  // The inbox has only the start of a long question, so its end shows that the whole text has been loaded.
  files.reply(await files.given('build:'), { verdict: 'question', body: `${'Well. '.repeat(60)}\n\nFor how long?` });
  await expect.poll(async () => (await team.status()).inbox).toMatchObject([{ kind: 'question' }]);

  screen.press('C-b', 'A');
  await screen.waitFor(/Inbox.*DEV01 asks about Throttle logins/s);
  screen.press('Enter');
  await screen.waitFor(/Answer 001 from DEV01.*For how long\?/s);
  expect(screen.text()).not.toContain('agentteam reply');
  screen.type('One hour');
  screen.press('Enter');
  await team.waitForReceipt(
    await files.find(({ ticket }) => ticket.to === 'DEV01' && ticket.body.includes('One hour')),
  );
});
