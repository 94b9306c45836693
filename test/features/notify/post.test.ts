import { createHmac } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { configSchemaFor } from '../../../src/config/schema/config.ts';
import { FEATURES } from '../../../src/features/all.ts';
import { newsOf } from '../../../src/features/notify/news.ts';
import { postNews } from '../../../src/features/notify/post.ts';
import { SERVICES } from '../../../src/features/notify/services.ts';
import { until } from '../../support/wait.ts';
import { receiver } from './receiver.ts';

const OK = { body: '{"errcode":0,"errmsg":"ok"}' };
const parse = (hook: object) => configSchemaFor(FEATURES).safeParse({ roles: { PM01: {} }, notify: [hook] });
const news = (text = 'Hello') => newsOf({ key: text, event: 'attention', text, role: 'PM01', since: 0 });
const post = (hook: object, text?: string, project = 'shop') =>
  postNews(parse(hook).data.notify[0], project, [news(text)]);

test.each(Object.keys(SERVICES))('%s mentions nobody', async (kind) => {
  const far = await receiver(() => OK);
  const text = 'Ask <!channel> <!subteam^S1> <@U1> <#C1> @here @all @所有人\x1b[2J';
  expect(await post({ kind, url: far.url }, text, '@everyone')).toBeNull();
  expect(far.posts[0].body).toContain('subteam');
  expect(far.posts[0].body).not.toMatch(/@[^\u200b]|<[!#]|\x1b|u001b/);
});

test('Slack gets escaped plain text', async () => {
  const far = await receiver();
  await post({ kind: 'slack', url: far.url }, 'a & <https://x.example|b>');
  expect(JSON.parse(far.posts[0].body)).toMatchObject({
    text: 'agentteam: shop\na &amp; &lt;https://x.example|b&gt; [PM01]',
    mrkdwn: false,
  });
});

test('DingTalk gets a signature beside its token', async () => {
  const far = await receiver(() => OK);
  await post({ kind: 'dingtalk', url: `${far.url}/robot/send?access_token=abc`, secret: 'SEC1' });
  const { access_token, timestamp, sign } = Object.fromEntries(far.posts[0].url.searchParams);
  expect(access_token).toBe('abc');
  expect(timestamp).toMatch(/^\d{13}$/);
  expect(sign).toBe(createHmac('sha256', 'SEC1').update(`${timestamp}\nSEC1`).digest('base64'));
  expect(JSON.parse(far.posts[0].body)).toMatchObject({ msgtype: 'text', at: { isAtAll: false } });
});

test('ntfy gets a title in any script, and a token or a login', async () => {
  const far = await receiver();
  await post({ kind: 'ntfy', url: far.url, secret: 'tk_1' }, '限流', '商店');
  await post({ kind: 'ntfy', url: far.url.replace('//', '//me:p%40ss@') });
  const title = `=?UTF-8?B?${Buffer.from('agentteam: 商店').toString('base64')}?=`;
  expect(far.posts).toMatchObject([
    { body: '限流 [PM01]', headers: { title, authorization: 'Bearer tk_1' } },
    { headers: { title: 'agentteam: shop', authorization: `Basic ${btoa('me:p@ss')}` } },
  ]);
});

test.each(['slack', 'dingtalk', 'ntfy'])('a burst for %s is cut between lines, under its size', (kind) => {
  for (const filler of ['&', '😀', 'a']) {
    const burst = Array.from({ length: 100 }, () => news(filler.repeat(5000)));
    const fitting = SERVICES[kind].fit(burst);
    const { body } = SERVICES[kind].compose({
      url: new URL('http://localhost'),
      project: filler.repeat(99),
      news: fitting,
    });
    expect(fitting.length).toBeGreaterThan(1);
    expect(Buffer.byteLength(body)).toBeLessThan(4096);
  }
});

test.each([
  ['slack', { status: 429, headers: { 'retry-after': '30' } }, { cause: 'HTTP 429', retryMs: 30_000 }],
  ['ntfy', { status: 429 }, { cause: 'HTTP 429', retryMs: 0 }],
  ['json', { status: 503, body: 'No /hush_hush here' }, { cause: 'HTTP 503', retryMs: 0 }],
  ['json', { status: 404, body: 'hush_hush' }, { cause: 'HTTP 404' }],
  ['json', { status: 307, headers: { location: '/elsewhere' } }, { cause: 'HTTP 307' }],
  ['slack', { status: 404, body: 'no_service' }, { cause: 'HTTP 404 no_service' }],
  ['dingtalk', { body: '{"errcode":410100}' }, { cause: expect.stringContaining('too much'), retryMs: 600_000 }],
  ['dingtalk', { body: '{"errcode":310000}' }, { cause: expect.stringContaining('check the secret') }],
  ['dingtalk', { body: '{"errcode":7,"errmsg":"hush_hush"}' }, { cause: 'errcode 7' }],
  ['dingtalk', { body: '<html>' }, { cause: expect.stringContaining('not that of') }],
])('%s answering %j', async (kind, answer, failure) => {
  const far = await receiver(() => answer);
  expect(await post({ kind, url: `${far.url}/hush_hush` })).toEqual(failure);
  expect(far.posts).toHaveLength(1);
});

test('a receiver that never answers is given up, and tried again', async () => {
  const far = await receiver(() => null);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const failure = post({ kind: 'json', url: far.url });
  await until(
    () => far.posts.length,
    () => 'the post',
  );
  vi.advanceTimersByTime(10_000);
  expect(await failure).toEqual({ cause: 'it did not answer in time', retryMs: 0 });
});

test.each([
  [{ kind: 'slack' }, 'either url or url_env'],
  [{ kind: 'slack', url: 'http://localhost/hush', url_env: 'HOOK' }, 'either url or url_env'],
  [{ kind: 'slack', url: 'localhost/hush' }, 'a whole address'],
  [{ kind: 'slack', url_env: 'http://localhost/hush' }, 'name of an environment variable'],
  [{ kind: 'slack', url_env: 'HOOK', secret: 'hush' }, 'takes no secret'],
  [{ kind: 'ntfy', url_env: 'HOOK', on: ['done'] }, 'attention, finished'],
])('%j is refused', (hook, message) => {
  const report = parse(hook)
    .error.issues.map((issue) => issue.message)
    .join();
  expect(report).toContain(message);
  expect(report).not.toContain('hush');
});
