import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIST, night } from '../features/backlog/night.ts';
import { writeFiles } from '../support/scratch.ts';

const JOBS = ['run', '--jobs', '2', '--max-attempts', '1'];

function pool(list: string | string[], { check = 'true', size = 2, limits = {} } = {}) {
  const config = { workflows: { feature: { steps: [{ id: 'build', role: 'DEV' }] } } };
  const files = { 'app.txt': 'start\n', 'notes.txt': 'notes\n' };
  return night({ list, isolation: 'worktree', roles: { DEV: { pool: size, check } }, config, files, limits });
}

const states = async (team) => (await team.json('backlog')).items.map(({ state }) => state);

test('independent items are built side by side, beside uncommitted work, and a dependant waits', async () => {
  const team = pool('[{"id":"a","title":"a"},{"id":"c","title":"c","depends_on":["a"]},{"id":"b","title":"b"}]');
  writeFiles(team.root, { 'notes.txt': 'mine\n' });
  const run = team.cli(JOBS);
  const [a, b] = [await team.ticketBoard.given('build: a'), await team.ticketBoard.given('build: b')];
  expect(await states(team)).toEqual(['running', 'waiting', 'running']);
  for (const task of [a, b]) team.edit(task.holder, { [`${task.ticket.title.at(-1)}.txt`]: '' });
  team.ticketBoard.reply(b);
  await team.waitForEvents('item-closed');
  await team.killServer();
  team.ticketBoard.reply(a);
  const c = await team.ticketBoard.given('build: c');
  expect(['a.txt', 'b.txt'].map((name) => existsSync(join(team.folderOf(c.holder), name)))).toEqual([true, true]);
  team.ticketBoard.reply(c);

  const { exitCode, stdout } = await run;
  expect([exitCode, team.subjects(), team.dirt()]).toEqual([0, ['b (b)', 'a (a)', 'c (c)'], ' M notes.txt']);
  expect(stdout).toContain('  b build: pass');
  expect(team.git('show', `HEAD:${LIST}`).match(/true/g)).toHaveLength(3);
  expect(team.git('show', '--format=', '--name-only', 'HEAD~1').split('\n')).toEqual(['a.txt', LIST, 'progress.txt']);
  expect((await team.json('changes')).filter(({ state }) => state !== 'merged')).toEqual([]);
});

test.each([
  ['conflicts with', { 'app.txt': 'a\n' }, { 'app.txt': 'b\n' }],
  ['fails its check beside', { left: '' }, { right: '' }],
])('an item that %s one that has landed is built again, and uses up no try', async (_, first, second) => {
  const team = pool(['a', 'b'], { check: '! test -e left -a -e right' });
  const run = team.cli(JOBS);
  const [a, b] = [await team.ticketBoard.given('build: a'), await team.ticketBoard.given('build: b')];
  team.edit(a.holder, first);
  team.edit(b.holder, second);
  team.ticketBoard.reply(a);
  await team.waitForEvents('item-closed');
  team.ticketBoard.reply(b);
  const again = await team.ticketBoard.given('build: b');
  expect(again.ticket.body).toMatch(/passed alone.*git show refs\/agentteam\/failed\/b-/s);
  team.edit(again.holder, { 'fits.txt': '' });
  team.ticketBoard.reply(again);
  expect((await run).stdout).toContain('b is built again');
  expect(team.subjects()).toEqual(['a (a)', 'b (b)']);
  expect(team.git('show', '--format=', '--name-only').split('\n')).toEqual([LIST, 'fits.txt', 'progress.txt']);
});

test('an item that queues behind a stuck one is not parked with it', async () => {
  const team = pool(['a', 'b'], { size: 1, limits: { park_after: '1s' } });
  const run = team.cli(JOBS);
  await team.ticketBoard.given('build: a');
  await team.role('DEV01').order({ set: { mode: 'dialog' } });
  team.ticketBoard.reply(await team.ticketBoard.given('build: b'));
  expect((await run).stderr).toContain('only DEV01 can work on items');
  expect(await states(team)).toEqual(['parked', 'passed']);
});

test('a stop interrupts every item, and --max-items counts those in hand', async () => {
  const team = pool(['a', 'b', 'c'], { size: 3 });
  await team.json('run', '--jobs', '3', '--max-items', '2', '--detach');
  const tasks = [await team.ticketBoard.given('build: a'), await team.ticketBoard.given('build: b')];
  await team.json('run', '--stop');
  expect(await states(team)).toEqual(['interrupted', 'interrupted', 'open']);
  for (const task of tasks) team.ticketBoard.reply(task);
  await team.cli(['run', '--max-items', '2']);
  expect(await states(team)).toEqual(['passed', 'passed', 'open']);
});

test('a shared checkout refuses several jobs', async () => {
  expect((await night({ list: ['a'] }).cli(JOBS)).stderr).toContain('isolation: worktree');
});
