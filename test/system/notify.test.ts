import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBuilders } from '../features/changes/team.ts';
import { receiver } from '../features/notify/receiver.ts';
import { makeTeam, startTeam } from '../support/team.ts';

test('each occasion is told once, with its ticket and role, and a restart repeats none', async () => {
  const [all, ends] = [await receiver(), await receiver()];
  const notify = [
    { kind: 'json', url: all.url },
    { kind: 'slack', url: ends.url, on: 'finished' },
  ];
  const team = makeTeam({ roles: { DEV01: {}, OPS01: { approve: true } }, config: { notify } });
  team.answer(team.drop('OPS01', 'DEV01', 'Long ago'));
  await team.json('up');
  const heard = async (part: string) => JSON.parse((await all.waitFor(part)).body);
  const developer = team.role('DEV01');

  const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(task);
  const about = { project: 'shop', role: 'DEV01', ticket: task.id, title: 'Throttle logins' };
  await developer.order({ set: { mode: 'dialog' } });
  expect(await heard('shows a dialog')).toMatchObject({ ...about, event: 'attention' });
  await developer.order({ set: { mode: 'limit' } });
  expect(await heard('usage limit')).toMatchObject({ ...about, event: 'limited' });
  await developer.order({ say: 'KEY=hush', exit: 3 });
  expect(await heard('exit code 3')).toMatchObject({ ...about, event: 'crashed' });
  team.answer(task);
  expect(await heard('has ended, done')).toMatchObject({ ...about, event: 'finished' });
  const deploy = team.drop('DEV01', 'OPS01', 'Deploy', `parent: ${task.id}`);
  expect(await heard('Approve')).toMatchObject({ role: 'OPS01', ticket: deploy.id });
  await expect.poll(() => team.journal().filter(({ outcome }) => outcome === 'sent')).toHaveLength(6);

  await team.killHost();
  await team.json('up');
  team.drop('OPS01', 'ADMIN', 'Which region?');
  await heard('Which region?');
  const events = all.posts.map(({ body }) => JSON.parse(body).event);
  expect(events).toEqual(['attention', 'limited', 'crashed', 'finished', 'attention', 'attention']);
  expect(ends.posts.map(({ body }) => body)).toEqual([expect.stringMatching(`DEV01.*${task.id}`)]);
});

test('webhooks that hang, are down or say 429 hold up nothing, leak nothing, and get their news late', async () => {
  const hung = await receiver(() => null);
  const down = await receiver();
  const busy = await receiver((_, count) => (count === 1 ? { status: 429, headers: { 'retry-after': '1' } } : {}));
  const wrong = await receiver(({ url }) => ({ body: JSON.stringify({ errcode: 310000, errmsg: url.href }) }));
  const patient = await receiver();
  down.close();
  const notify = [
    { kind: 'json', url: `${hung.url}/hush` },
    { kind: 'json', url_env: 'DOWN' },
    { kind: 'slack', url: `${busy.url}/hush` },
    { kind: 'dingtalk', url: `${wrong.url}/?access_token=hush`, secret: 'SEChush' },
    { kind: 'ntfy', url_env: 'UNSET' },
    { kind: 'ntfy', url: patient.url, after: '1h' },
  ];
  const team = await startTeam({ roles: ['DEV01'], config: { notify }, env: { DOWN: `${down.url}/hush\n` } });
  const notices = async () => (await team.status()).attention.map(({ text }) => text).join('\n');

  team.drop('DEV01', 'ADMIN', 'Which region?');
  await hung.waitFor('Which region?');
  await team.waitForReceipt(team.drop('ADMIN', 'DEV01', 'Throttle logins'));
  await expect.poll(notices).toContain('The json webhook takes nothing (ECONNREFUSED)');
  expect(await notices()).toMatch(/UNSET is not set.*errcode 310000/s);
  expect(busy.posts.map(({ body }) => body)).toEqual(Array(2).fill(expect.stringContaining('Which region?')));
  expect([wrong.posts.length, patient.posts.length]).toEqual([1, 0]);
  await down.reopen();
  await down.waitFor('Which region?');
  await expect.poll(notices).not.toContain('ECONNREFUSED');

  hung.close();
  const trial = await team.cli(['notify']);
  expect(trial.exitCode).toBe(1);
  expect(trial.stdout).toMatch(/slack +sent\ndingtalk +failed: errcode 310000/);
  await team.json('down');
  const logs = ['journal.jsonl', 'server.log'].map((name) =>
    readFileSync(join(team.root, 'ai_team/patrol_logs', name)),
  );
  expect([...logs, trial.stdout].join()).not.toMatch(/hush|127\.0\.0\.1/);
});

test('a stop sends what the pace had held back', async () => {
  const far = await receiver();
  const team = await startTeam({ roles: ['DEV01'], config: { notify: [{ kind: 'ntfy', url: far.url }] } });
  team.drop('DEV01', 'ADMIN', 'Which region?');
  await far.waitFor('Which region?');
  const last = team.drop('DEV01', 'ADMIN', 'Which zone?');
  await expect.poll(async () => (await team.status()).attention.at(-1).ticket).toBe(last.id);
  await team.json('down');
  expect(far.posts.map(({ body }) => body)).toEqual([expect.any(String), expect.stringContaining('Which zone?')]);
});

test('a run that merges its own work reaches a webhook that wants only attention', async () => {
  const hook = await receiver();
  const steps = [
    { id: 'build', role: 'DEV01' },
    { id: 'land', merge: true },
  ];
  const notify = [{ kind: 'json', url: hook.url, on: 'attention', after: '1s' }];
  const config = { isolation: 'worktree', workflows: { feature: { steps } }, notify };
  const team = await startBuilders({ roles: ['DEV01'], config });
  const change = await team.json('start', 'feature', 'Reword');
  await team.build('Reword', { 'a.txt': 'a\n' });
  await team.becomes(change, 'merged');
  expect(JSON.parse((await hook.waitFor('Re: Reword')).body)).toMatchObject({ event: 'attention' });
  expect((await team.status()).inbox).toEqual([]);
});
