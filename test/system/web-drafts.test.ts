import { expect, test } from 'vitest';
import { startBuilders } from '../features/changes/team.ts';
import { startTeam } from '../support/team.ts';
import { browse } from '../web/browser.ts';
import { servePage } from '../web/page.ts';

test('an answer keeps its verdict, and is the same in the inbox, in its ticket and in another tab', async () => {
  const team = await startTeam({ roles: ['QA01'] });
  const task = team.drop('QA01', 'ADMIN', 'Rotate the key');
  const { url } = await servePage(team);
  const { page, see, press, follow } = await browse(url);
  const answerIn = (where: string) => page.locator(where).getByLabel('Your answer');

  await answerIn('#needs').fill('Second thoughts');
  await follow('Rotate the key', '#needs');
  await answerIn('#detail').clear();
  await page.goBack();
  await answerIn('#needs').waitFor();
  expect(await answerIn('#needs').inputValue()).toBe('');

  await answerIn('#needs').fill('I have no access.');
  await page.locator('#needs').getByLabel('Verdict').selectOption('fail');
  await follow('Rotate the key', '#needs');
  expect(await page.locator('#detail').getByLabel('Verdict').inputValue()).toBe('fail');

  const other = await page.context().newPage();
  await other.goto(url.href);
  await other.getByLabel('Your answer').fill('I have no access to the vault.');
  await expect.poll(() => answerIn('#detail').inputValue()).toBe('I have no access to the vault.');
  await other.close();

  await page.reload();
  await press('Answer', '#detail');
  await see('Sent your answer');
  expect((await team.json('tickets', '--all')).find(({ id }) => id === task.id).state).toBe('failed');
});

test('a request keeps its workflow through a reload', async () => {
  const steps = [{ id: 'draft', role: 'DEV01' }];
  const team = await startBuilders({
    roles: ['DEV01'],
    config: { isolation: 'worktree', workflows: { careful: { steps } } },
    files: { 'a.txt': 'a\n' },
  });
  const { page, press } = await browse((await servePage(team)).url);

  await page.getByText('Start a change').click();
  await page.getByLabel('Workflow').selectOption('careful');
  await page.getByLabel('What do you want').fill('Throttle logins');
  await page.reload();
  await press('Start');
  expect((await team.given('Throttle')).ticket.title).toBe('draft: Throttle logins');
});

test('work is not sent back without a comment that was closed before it was saved', async () => {
  const team = await startBuilders({ roles: ['DEV01'], config: { isolation: 'worktree' }, files: { 'a.txt': 'a\n' } });
  await team.ready('Throttle logins', { 'login.js': 'one\ntwo\n' });
  const { page, see, press, follow, fits } = await browse((await servePage(team)).url);

  await follow('Review', '#needs');
  await page.locator('.code.added a').first().click();
  await page.getByLabel('Comment on login.js:1').fill('Not one.');
  await page.locator('.code.added a').last().click();
  await page.getByLabel('Comment on login.js:2').fill('Nor two.');
  await press('Save');
  await see('with 1 saved comment');
  await press('Send back');
  await see('would leave out what you have typed');
  await see('Not one.', '#unsent');
  await fits('unsaved-comment');

  await follow('On login.js:1', '#unsent');
  await press('Save');
  await see('with 2 saved comments');
  await press('Send back');
  await see('Sent 2 comments');
  expect((await team.given('Throttle')).ticket.body).toMatch(/Not one\..*Nor two\./s);
});
