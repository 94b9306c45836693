import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { loadProject } from '../../src/features/load.ts';
import { markdown } from '../../src/web/markdown.ts';
import { RecordReader } from '../../src/web/record-reader.ts';
import { diffView } from '../../src/web/views/diff.ts';
import { makeTeam } from '../support/team.ts';
import { servePage } from './page.ts';

test('the page is only for the holder of the token, and acts only as its buttons do', async () => {
  const team = makeTeam({ roles: ['PM01'] });
  team.drop('ADMIN', 'PM01', 'Throttle <b>logins</b>');
  const { url, token, ask, key } = await servePage(team, undefined, ['--allow-host', 'Box.example']);
  const status = async (...args: Parameters<typeof ask>) => (await ask(...args)).status;

  expect(url.hostname).toBe('127.0.0.1');
  for (const path of ['/', '/view', '/changes', '/?token=', `/?token=${token}0`]) expect(await status(path)).toBe(401);
  expect(await status('/do/pause', {}, '{}')).toBe(401);
  for (const host of ['shop.example', 'localhost.example', `127.0.0.1.example:${url.port}`]) {
    expect(await status('/', { ...key, host })).toBe(403);
  }
  for (const origin of ['https://shop.example', 'null', 'http://127.0.0.1:1']) {
    expect(await status('/do/pause', { ...key, origin }, '{}')).toBe(403);
  }

  const proxied = { host: 'box.example', origin: 'https://box.example' };
  expect(await status('/', { ...key, ...proxied })).toBe(200);
  expect(await status('/', { ...key, origin: proxied.origin })).toBe(200);
  expect(await status('/', proxied)).toBe(401);
  expect(await status('/', { ...key, host: 'a.box.example' })).toBe(403);
  expect(await status('/', { ...key, ...proxied, origin: 'https://box.example.shop.example' })).toBe(403);

  // The near end of a tunnel may have any port.
  const page = await ask(`/?token=${token}`, { host: 'localhost:9000', origin: 'http://localhost:9000' });
  expect(page.text).toContain('Throttle &lt;b&gt;logins&lt;/b&gt;');
  expect(page.text).toContain('The team is not running');
  expect(page.headers).toMatchObject({
    'content-security-policy': expect.stringContaining("default-src 'none'"),
    'cache-control': 'no-store',
    'referrer-policy': 'no-referrer',
  });
  expect(await ask('/do/pause', key, '{}')).toMatchObject({
    status: 409,
    text: expect.stringContaining('not running'),
  });

  await team.json('up');
  await expect.poll(async () => (await ask('/view', key)).text).not.toContain('not running');
  const late = await ask('/do/pause', { ...key, 'x-heard-at': String(Date.now() - 11_000) }, '{}');
  expect(late).toMatchObject({ status: 409, text: expect.stringContaining('nothing was done') });
  expect((await team.status()).roles[0].paused).toBe(false);
  expect(await ask('/do/pause', key, '{"role":"PM01"}')).toMatchObject({ status: 200 });
  expect((await team.status()).roles[0].paused).toBe(true);
  expect(await status('/do/down', key, '{}')).toBe(404);
  expect(await status('/do/resume', key, '{')).toBe(400);
  expect(await status('/do/reject', key, JSON.stringify({ reason: 'x'.repeat(70_000) }))).toBe(413);
  expect((await ask('/view?ticket=../../.agentteamrc&tab=constructor', key)).text).toContain('no such ticket');

  const [taken, wrong, role, name] = await Promise.all([
    team.cli(['web', '--port', url.port]),
    team.cli(['web', '--port', '70000']),
    team.cli(['web', '--port', '0'], { env: { AGENTTEAM_ROLE: 'PM01' } }),
    team.cli(['web', '--allow-host', '*']),
  ]);
  expect(name).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('a name alone') });
  expect(taken).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('it is in use') });
  expect(wrong).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('0 to 65535') });
  expect(role).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Only the person') });
});

test.each([
  ['<script>alert(1)</script>', '&lt;script&gt;alert(1)&lt;/script&gt;'],
  ['[a](javascript:alert(1)) <JavaScript:alert(1)>', '<a>a</a> <a>JavaScript:alert(1)</a>'],
  ['[a](/do/approve) [b](#ticket=1) [c](//shop.example)', '<a>a</a> <a>b</a> <a>c</a>'],
  ['![a](https://shop.example/a.png)', '!<a target="_blank" rel="noreferrer" href="https://shop.example/a.png">a</a>'],
  ['safe\u202etxt.exe', 'safe\ufffdtxt.exe'],
  [`<i>${'['.repeat(30_000)}`, '<pre>&lt;i&gt;[[['],
  ['*a_'.repeat(6000), '<pre>*a_*a_'],
  ['**注意：**这里', '<strong>注意：</strong>这里'],
  ['See 007, not 008, 1.007 or 007.5.', 'See <a href="#ticket=T">007</a>, not 008, 1.007 or 007.5.'],
  [
    '`ai_team/tasks/TASK-20260105-007-A-to-B.md`',
    '<code><a href="#ticket=T">ai_team/tasks/TASK-20260105-007-A-to-B.md</a>',
  ],
  ['[it, 007](../TASK-20260105-007-A-to-B.md)', '<p><a href="#ticket=T">it, 007</a></p>'],
])('Markdown stays text, and links to tickets: %#', (text, markup) => {
  expect(String(markdown(text, (mention) => (mention.includes('007') ? 'T' : undefined)))).toContain(markup);
});

test('a diff keeps lines that look like headings, says where it is cut, and leaves each file within reach', () => {
  const file = (path: string, lines: string) => ({ path, oldPath: path, folded: null, hunks: `@@ -1 +1 @@\n${lines}` });
  expect(String(diffView([file('a.sql', '--- old\n+++ <new>\n')], {}))).toMatch(/>--- old<.*>\+\+\+ &lt;new&gt;</s);
  const files = [file('long.txt', '+x\n'.repeat(6000)), file('next.txt', '+after\n')];
  expect(String(diffView(files, {}))).toMatch(/Only 5000 lines are shown.*next\.txt.*Show it/s);
  expect(String(diffView(files, { file: 'next.txt' }))).toContain('+after');
});

test('an update reads only the tickets and journal lines that are new', () => {
  const team = makeTeam({ roles: ['PM01'] });
  const first = team.drop('ADMIN', 'PM01', 'Throttle logins');
  const project = loadProject(team.root);
  const line = (role: string) => `${JSON.stringify({ v: 1, at: new Date().toISOString(), type: 'paused', role })}\n`;
  mkdirSync(dirname(project.workspace.journal), { recursive: true });
  writeFileSync(project.workspace.journal, line('PM01'));
  const reader = new RecordReader();
  const before = reader.read(project);

  const second = team.drop('ADMIN', 'PM01', 'Log refusals');
  appendFileSync(project.workspace.journal, line('DEV01'));
  const after = reader.read(project);
  expect([...after.board.keys()]).toEqual([first.id, second.id]);
  expect(after.board.get(first.id).ticket).toBe(before.board.get(first.id).ticket);
  expect(after.history).toBe(before.history);
  expect(after.history.length).toBe(2);

  writeFileSync(project.workspace.journal, line('QA01'));
  expect([...reader.read(project).history.roles.paused]).toEqual(['QA01']);
});
