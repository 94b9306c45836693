import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stateFile } from '../../src/api/runtime.ts';
import { startBuilders } from '../features/changes/team.ts';
import { makeTeam, startTeam } from '../support/team.ts';

test('the inbox has what blocks work first, and keeps a question until it is answered', async () => {
  const config = { isolation: 'worktree', workflows: { feature: { steps: [{ id: 'build', role: 'DEV01' }] } } };
  const team = await startBuilders({ roles: ['PM01', 'DEV01'], config });
  const ready = await team.ready('Add hostOf', { 'host.js': '1\n' });
  // The lead asked for this one, so the question goes to the lead, and the person gets a copy.
  await team.command('start', { workflow: 'feature', title: 'Add isAbsolute' }, 'PM01');
  team.reply(await team.given('Add isAbsolute'), { verdict: 'question', body: 'Should "//host" count?' });
  const inbox = async () => (await team.status()).inbox;
  const kinds = async () => (await inbox()).map(({ kind }) => kind);
  await expect.poll(kinds, { timeout: 20_000 }).toEqual(['question', 'ready']);

  const [question] = await team.json('inbox');
  expect(question).toMatchObject({
    title: 'DEV01 asks about Add isAbsolute',
    detail: 'Should "//host" count?',
    role: 'DEV01',
    blocking: true,
  });
  for (const ticket of [question.ticket, ready.id]) await team.command('mark-read', { ticket });
  expect(await kinds()).toEqual(['question', 'ready']);

  const screen = await team.attach({ cols: 80, rows: 24 });
  await screen.waitFor('2 need you');
  screen.press('C-b', 'A');
  await screen.waitFor(/\? DEV01 asks about Add isAbsolute.*host" count.*◆ Add hostOf is ready/s);
  screen.press('Enter');
  await screen.waitFor(/from DEV01.*host" count\?.*Answer/s);
  screen.type('No\r');
  await expect.poll(kinds, { timeout: 20_000 }).toEqual(['ready']);
  screen.press('C-b', 'd');
  await screen.ended();

  await team.command('merge', { ticket: ready.id });
  expect(await inbox()).toEqual([]);
  const back = await team.attach();
  await back.waitFor('while you were away: 1 landed (C-b A)');
  back.press('C-b', 'd');
  await back.ended();
  expect((await team.json('recap')).landed).toEqual([]);

  writeFileSync(stateFile(team.root, 'seen'), JSON.stringify({ at: Date.now() - 8 * 3600_000, tokens: 0, dollars: 0 }));
  const morning = await team.attach();
  await morning.waitFor(/In the 8h you were away: 1 landed.*✓ Add hostOf +landed [\da-f]{7}.*Nothing needs you/s);
});

test('the status line names another project that needs the person, and a key goes there and back', async () => {
  const here = await startTeam({ roles: ['PM01'] });
  const shared = { AGENTTEAM_RUNTIME_DIR: here.env.AGENTTEAM_RUNTIME_DIR };
  const there = makeTeam({ name: 'blog', roles: ['DEV01'], env: shared });
  there.drop('DEV01', 'ADMIN', 'Choose a font');
  await there.json('up');
  const screen = await here.attach();
  await screen.waitFor('blog needs you (C-b g)');

  screen.press('C-b', 'g');
  await screen.waitFor(/agent DEV01.*DEV01 asks you: Choose a font/s);
  screen.press('Escape');
  await screen.waitForGone('Inbox');
  screen.press('C-b', 'g');
  await screen.waitFor(/Go to the project.*shop/s);
  screen.press('Enter');
  await screen.waitFor('agent PM01');
  screen.type('hello');
  await screen.waitFor('> hello');
  screen.press('C-b', 'd');
  expect(await screen.ended()).toBe('exit code 0');
});
