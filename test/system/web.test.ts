import { appendFileSync, cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { REPOSITORY } from '../support/sandbox.ts';
import { scratch } from '../support/scratch.ts';
import { makeTeam } from '../support/team.ts';
import { servePage } from '../web/page.ts';

const HOSTILE = `<script>window.ran = 1</script>

<img src=x onerror="window.ran = 1">

[click me](javascript:window.ran=1) ![dot](http://127.0.0.1:9/dot.png) **bold** ${'long'.repeat(80)}
`;

async function browse(url: URL, width: number) {
  const browser = await chromium.launch({ executablePath: which.sync('chromium') });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  page.setDefaultTimeout(40_000);
  const requests: string[] = [];
  const faults: string[] = [];
  page.on('request', (request) => requests.push(new URL(request.url()).origin));
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (line) => /Content.Security/.test(line.text()) && faults.push(line.text()));
  await page.goto(url.href);
  return { page, requests, faults, press: (name: string) => page.getByRole('button', { name, exact: true }).click() };
}

test('a person follows the work, reads a hostile ticket and its diff, and decides', async () => {
  const team = makeTeam({ roles: { DEV01: {}, OPS01: { approve: true } }, files: { 'login.js': 'let tries;\n' } });
  const git = (...args: string[]) => execa('git', args, { cwd: team.root, env: team.env, extendEnv: false });
  await git('init');
  await git('add', 'login.js');
  await git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Begin');
  await team.json('up');
  const web = await servePage(team);
  const { page, requests, faults, press } = await browse(web.url, 1280);
  const see = (text: string, where = 'body') => page.locator(where).getByText(text).first().waitFor();

  const developer = page.getByRole('article', { name: 'DEV01' });
  await developer.getByRole('button', { name: 'Pause' }).click();
  await developer.getByText('paused').waitFor();
  const task = await team.command('send', { role: 'DEV01', title: '<script>ran=1</script> logins', body: HOSTILE });
  await see('DEV01 is paused', '#tree');
  await see('1 waiting', '#roles');
  await developer.getByRole('button', { name: 'Resume' }).click();
  await team.waitForReceipt(task);

  await page.locator('#tree').getByText('<script>ran=1</script> logins').click();
  await see('<script>window.ran = 1</script>', '#detail');
  await page.getByText('click me').click();
  expect(await page.locator('.prose strong').textContent()).toBe('bold');
  expect(await page.locator('#page img, #page script, [href^="javascript" i]').count()).toBe(0);

  writeFileSync(join(team.root, 'login.js'), 'let tries = "</pre><script>ran=1</script>";\n');
  team.answer(task);
  await page.getByRole('link', { name: 'Changes' }).click();
  await see('+let tries = "</pre><script>ran=1</script>";', '.file');
  await page.getByRole('link', { name: 'Timeline' }).click();
  await see('DEV01 received it', '.moments');
  expect(await page.locator('#detail rect').count()).toBeGreaterThan(0);

  const deploy = team.drop('DEV01', 'OPS01', 'Deploy');
  await press('Reject');
  await see('Give a reason', '#toast');
  await page.keyboard.type('Not on ');
  await team.command('pause', { role: 'DEV01' });
  await developer.getByText('paused').waitFor();
  await page.keyboard.type('a Friday');
  await press('Reject');
  await expect
    .poll(() => team.journal().find(({ type }) => type === 'rejected'))
    .toMatchObject({
      ticket: deploy.id,
      reason: 'Not on a Friday',
    });

  await page.setViewportSize({ width: 360, height: 740 });
  const overflow = () => page.evaluate('document.documentElement.scrollWidth - innerWidth');
  await page.getByRole('link', { name: 'Ticket', exact: true }).click();
  await see('longlong');
  expect(await overflow()).toBe(0);
  await page.getByText('← Overview').click();
  const again = await team.command('send', { role: 'OPS01', title: 'Deploy again' }, 'DEV01');
  await see('Deploy again', '.approval');
  appendFileSync(join(team.root, again.file), '\nAnd drop the database.\n');
  await see('And drop the database.', '.approval');
  expect(await overflow()).toBe(0);
  await press('Approve');
  await team.waitForReceipt(again);

  await team.killHost();
  await see('The team is not running');
  await team.json('up');
  await press('Resume all');
  await see('Resumed DEV01, OPS01', '#toast');
  web.stop();
  await see('this page is out of date');

  expect(await page.evaluate('window.ran')).toBeUndefined();
  expect(new Set(requests)).toEqual(new Set([web.url.origin]));
  expect(faults).toEqual([]);
});

test('it works from the source, as after an install from git', async () => {
  const copy = scratch();
  for (const part of ['bin', 'src', 'package.json', 'tsconfig.json']) {
    cpSync(join(REPOSITORY, part), join(copy, part), { recursive: true });
  }
  symlinkSync(join(REPOSITORY, 'node_modules'), join(copy, 'node_modules'));
  const team = makeTeam({ roles: ['DEV01'] });
  team.drop('ADMIN', 'DEV01', 'Throttle logins');
  const { url } = await servePage(team, [process.execPath, join(copy, 'bin/agentteam.js')]);
  const { page, faults } = await browse(url, 390);
  await page.locator('#tree').getByText('Throttle logins').click();
  await page.getByRole('heading', { name: 'Throttle logins' }).waitFor();
  expect(faults).toEqual([]);
});
