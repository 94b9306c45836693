import { expect, test } from 'vitest';
import { makeBuilders, startBuilders } from '../features/changes/team.ts';
import { withGitHub } from '../support/github.ts';
import { browse } from '../web/browser.ts';
import { servePage } from '../web/page.ts';

test('a change is started, sent back and merged, another becomes a pull request, and a third is cancelled', async () => {
  const files = { 'login.js': 'let tries = 1;\nexport { tries };\n' };
  const team = makeBuilders({ roles: { DEV01: { check: 'true' } }, config: { isolation: 'worktree' }, files });
  const github = await withGitHub(team);
  await team.json('up');
  const { page, see, press, follow, fits } = await browse((await servePage(team)).url);
  const confirm = async (name: string) => {
    await press(name, '#detail');
    await press('Yes');
  };

  await page.getByText('Start a change').click();
  await page.getByLabel('What do you want').fill('Throttle logins\nFive tries a minute.');
  await press('Start');
  await team.build('Throttle', { 'login.js': 'let tries = 50;\nexport { tries };\n' }, 'It allows 50 now.');
  await see('Throttle logins is ready');
  await fits('overview');
  await follow('Review', '#needs');
  await see('+let tries = 50;');
  await page.locator('.code.added a').click();
  await page.getByLabel('Comment on login.js:1').fill('Five, not fifty.');
  await press('Send back');
  await see('would leave out what you have typed');
  await press('Save');
  await see('with 1 saved comment');
  await page.getByLabel('What should be altered').fill('Nearly.');
  await fits('review');
  await press('Send back');
  await see('Sent 2 comments on 001 back');

  const rework = await team.build('Throttle', { 'login.js': 'let tries = 5;\nexport { tries };\n' });
  expect(rework.ticket.body).toMatch(/Nearly\..*login\.js:1.*\+let tries = 50;.*Five, not fifty\./s);
  await follow('Throttle logins is ready');
  await see('-let tries = 50;');
  await press('All of it');
  await see('-let tries = 1;');
  await confirm('Merge');
  await see('Merged 1 file');
  expect(team.read('login.js')).toContain('tries = 5;');

  await team.ready('Log refusals', { 'log.js': 'log\n' });
  await follow('Log refusals is ready');
  await confirm('Pull request');
  await see('published', '#tree');
  expect(github.pulls).toMatchObject([{ title: 'Log refusals' }]);

  const third = await team.ask('Rename it all');
  await team.given('Rename');
  await follow('Rename it all', '#tree');
  await follow('Review', '#detail');
  await press('Cancel the change');
  await page.goBack();
  await page.locator('#confirm').waitFor({ state: 'hidden' });
  await page.goForward();
  await confirm('Cancel the change');
  await team.becomes(third, 'cancelled');
});

test('of two merge approvals, each shows its own diff above its own button', async () => {
  const steps = [
    { id: 'build', role: 'DEV01' },
    { id: 'land', merge: true, approve: true },
  ];
  const team = await startBuilders({
    roles: ['DEV01'],
    config: { isolation: 'worktree', workflows: { ship: { steps } } },
    files: { 'a.txt': 'a\n' },
  });
  const changes = [];
  for (const name of ['first', 'second']) {
    changes.push(await team.ask(`Add ${name}`, { workflow: 'ship' }));
    await team.build(`Add ${name}`, { [`${name}.txt`]: `the ${name}\n` });
    await team.becomes(changes.at(-1), 'waiting');
  }
  const { page, see, press, button } = await browse((await servePage(team)).url);

  await page.locator('.item', { hasText: 'Add second' }).getByRole('link', { name: 'Review' }).click();
  await see('+the second');
  expect(await page.locator('.file').count()).toBe(1);
  expect(await button('Approve').count()).toBe(1);
  await press('Approve');
  await team.becomes(changes[1], 'merged');
  expect(team.git('ls-tree', '--name-only', 'main')).not.toContain('first.txt');
});
