import { appendFileSync, cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/sandbox.ts';
import { scratch } from '../support/scratch.ts';
import { makeTeam, startTeam } from '../support/team.ts';
import { browse } from '../web/browser.ts';
import { servePage } from '../web/page.ts';

const HOSTILE = `<script>window.ran = 1</script>

<img src=x onerror="window.ran = 1">

[click me](javascript:window.ran=1) ![dot](http://127.0.0.1:9/dot.png) ${'long'.repeat(80)}

**注意：**这里 follows 001.

| 名称 | 说明 | 状态 |
|---|---|---|
| 登录限流 | ${'averylongword'.repeat(6)} | 已经完成 |
`;

test('a question after 22 notes comes first and is answered, and a dialog gets only the key meant for it', async () => {
  const team = await startTeam({ roles: ['DEV01', 'QA01'] });
  const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');
  for (let count = 1; count <= 22; count++) team.drop('QA01', 'ADMIN', `Remark ${count}.`, 'type: note');
  await team.waitForReceipt(task);
  team.answer(task, 'question', 'Per **user**, or per address?');
  const qa = team.role('QA01');
  await qa.order({ say: 'rm -r build\r\n> 1. Yes\r\n  2. No', set: { mode: 'dialog' } });
  const { page, see, press, follow, fits, tapTwice } = await browse((await servePage(team)).url);

  await see('Per user, or per address?', '#needs');
  await see('Earlier messages (17)');
  await see('See the dialog');
  expect((await page.locator('#needs .badge').allTextContents()).slice(0, 3)).toEqual([
    'dialog',
    'question',
    'message',
  ]);
  await page.locator('#search').fill('Remark 22.');
  await expect.poll(() => page.locator('#tree .row').count()).toBe(1);
  const sizeOf = (selector: string) => page.locator(selector).first().boundingBox();
  expect((await sizeOf('#tree .row .badge')).width).toBeLessThan(80);
  expect((await sizeOf('#needs textarea')).height).toBeGreaterThan(80);
  await fits('inbox');
  // Chromium may scroll as this field loses the focus, and a click that caused that would miss.
  await page.locator('#search').blur();
  await page.getByText('Earlier messages').click();
  await see('Remark 1.', '#needs');

  await press('Answer');
  await see('Write your answer first', '#toast');
  await page.getByLabel('Your answer').fill('Per address.');
  await page.reload();
  await press('Answer');
  await see('Sent your answer');
  await team.role('DEV01').waitForPrompt('ADMIN-to-DEV01');
  const answer = (await team.json('tickets', '--all')).find(({ kind, from }) => kind === 'note' && from === 'ADMIN');
  expect(readFileSync(join(team.root, answer.file), 'utf8')).toContain('Per address.');
  expect(await page.locator('#unsent').isHidden()).toBe(true);

  await follow('See the dialog');
  await see('rm -r build', '.screen');
  await fits('dialog');
  await qa.order({ say: 'rm -r src' });
  await see('This has changed since you opened it');
  await press('1');
  await see('No key was pressed');
  await press('Read it again');
  await see('rm -r src', '.screen');
  await tapTwice('2');
  await see('Pressed 2 for QA01');
  await qa.order({ set: { mode: 'idle' } });
  await page.locator('.keys').waitFor({ state: 'detached' });
  expect(qa.values('dialogKey')).toEqual(['2']);

  await follow('Overview');
  await tapTwice('Pause all');
  await see('Paused DEV01, QA01');
  await press('Resume', '[aria-label=QA01]');
  await see('Resumed QA01');
  expect(team.journal().filter(({ type }) => type === 'resumed')).toHaveLength(1);
});

test('an approval is for what was read, and a reason outlasts an edit, a reload and a restart', async () => {
  const team = await startTeam({ roles: { DEV01: {}, OPS01: { approve: true } } });
  const build = team.drop('ADMIN', 'DEV01', 'Build');
  await team.waitForReceipt(build);
  const report = team.answer(build, 'pass', 'It is built.');
  const deploy = team.drop('DEV01', 'OPS01', 'Deploy', `depends_on: ${build.id}`);
  const { page, see, press, follow, fits, tapTwice } = await browse((await servePage(team)).url);
  const decisions = () => team.journal().filter(({ type }) => type === 'approved' || type === 'rejected');
  const reason = page.getByLabel('A reason');

  await follow('Approve 002');
  await see('It is built.', '#detail');
  appendFileSync(report.path, '\nAnd it drops the database.\n');
  await see('This has changed since you opened it');
  expect(await page.locator('#detail').textContent()).not.toContain('drops the database');
  await press('Approve');
  await see('There is no approval', '#toast');
  expect(decisions()).toEqual([]);
  await fits('approval-changed');

  await reason.fill('Not on a Friday');
  await press('Read it again');
  await see('drops the database', '#detail');
  await press('Approve');
  await see('would leave out what you have typed');
  await page.reload();
  await expect.poll(() => reason.inputValue()).toBe('Not on a Friday');
  await team.json('down');
  await see('The team is not running');
  await page.getByText('Text that you have not sent').click();
  await see('Not on a Friday', '#unsent');
  await fits('down');
  await team.json('up');
  await press('Reject');
  await see('You rejected it: Not on a Friday', '#tree');
  expect(decisions()).toMatchObject([{ type: 'rejected', ticket: deploy.id, reason: 'Not on a Friday' }]);

  const again = await team.command('send', { role: 'OPS01', title: 'Deploy again' }, 'DEV01');
  await follow('Deploy again', '#needs');
  await tapTwice('Approve');
  await see('Approved', '#toast');
  await team.waitForReceipt(again);
  expect(await page.locator('#toast').getAttribute('class')).toBe('');
  expect(decisions()).toHaveLength(2);
});

test('a ticket stays text and links to others, a failed check is no pass, and the layout fits a desk too', async () => {
  const team = await startTeam({ roles: { DEV01: { check: 'false' }, QA01: {} } });
  const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');
  const hostile = team.drop('ADMIN', 'QA01', '<script>ran=1</script> logins');
  appendFileSync(hostile.path, HOSTILE);
  await team.waitForReceipt(task);
  team.answer(task);
  const { page, see, follow, fits } = await browse((await servePage(team)).url);

  await follow('<script>ran=1</script> logins', '#tree');
  await see('<script>window.ran = 1</script>', '#detail');
  await page.getByText('click me').click();
  expect(await page.locator('#detail strong').textContent()).toBe('注意：');
  expect((await page.getByRole('cell', { name: '登录限流' }).boundingBox()).height).toBeLessThan(40);
  expect(await page.locator('#page img, #page script, [href^="javascript" i]').count()).toBe(0);
  expect(await page.evaluate('window.ran')).toBeUndefined();
  await fits('ticket');

  await follow('001', '#detail .prose');
  await see('check failed', '#detail');
  expect(await page.locator('#detail [data-state=pass]').count()).toBe(0);
  await follow('Timeline');
  await see('DEV01 received it', '.moments');
  await fits('timeline');
  await team.command('cancel', { ticket: task.id });
  await see('You cancelled it', '.moments');
  await page.setViewportSize({ width: 1280, height: 800 });
  await follow('Ticket', 'nav');
  await see('check failed', '#detail');
  await fits('desk');
});

test('18 kB of marks in a question is shown as it was written, and the question can be answered', async () => {
  const marks = '*a_'.repeat(6000);
  const team = await startTeam({ roles: ['DEV01'] });
  const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(task);
  const { page, see, press, follow, fits } = await browse((await servePage(team)).url);

  team.answer(task, 'question', marks);
  expect(await page.locator('#needs .prose > pre').textContent()).toContain(marks);
  await fits('marks-inbox');
  await follow('Throttle logins', '#tree');
  expect(await page.locator('#detail .prose > pre').textContent()).toContain(marks);
  await fits('marks-ticket');
  await page.locator('#detail').getByLabel('Your answer').fill('Say it in words.');
  await press('Answer', '#detail');
  await see('Sent your answer');
  await team.role('DEV01').waitForPrompt('ADMIN-to-DEV01');
});

test('from the source, as after an install from git: nothing that waits is cut, and going back finds the row', async () => {
  const copy = scratch();
  for (const part of ['bin', 'src', 'package.json', 'tsconfig.json']) {
    cpSync(join(REPOSITORY, part), join(copy, part), { recursive: true });
  }
  symlinkSync(join(REPOSITORY, 'node_modules'), join(copy, 'node_modules'));
  const team = makeTeam({ roles: ['DEV01'] });
  for (let count = 1; count <= 35; count++) team.drop('ADMIN', 'DEV01', `Open ${count}.`);
  for (let count = 1; count <= 35; count++) team.drop('ADMIN', 'DEV01', `Finished ${count}.`, 'status: done');
  const { url } = await servePage(team, [process.execPath, join(copy, 'bin/agentteam.js')]);
  const { page, see, press, follow } = await browse(url);

  await see('Show 5 more finished threads');
  expect(
    await page
      .locator('#tree')
      .getByText(/Open \d+\./)
      .count(),
  ).toBe(35);
  await press('Show 5 more finished threads');
  const row = page.locator('#tree').getByRole('link', { name: 'Finished 3.' });
  for (const goBack of [() => page.goBack(), () => follow('Overview')]) {
    await row.scrollIntoViewIfNeeded();
    const { y } = await row.boundingBox();
    await row.click();
    await page.getByRole('heading', { name: 'Finished 3.' }).waitFor();
    await goBack();
    await row.waitFor();
    expect(Math.abs((await row.boundingBox()).y - y)).toBeLessThan(2);
  }
  await press('Failed');
  await see('No ticket fits');
});
