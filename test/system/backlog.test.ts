import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIST, night } from '../features/backlog/night.ts';
import { sixItems } from '../features/backlog/six.ts';
import { writeHook } from '../git/repository.ts';
import { writeFiles } from '../support/scratch.ts';

test.each(['shared', 'worktree'])(
  'with isolation: %s, killing the server changes nothing of the result',
  async (mode) => {
    const { team, act, verify } = sixItems(mode);
    // It dies just before one item's commit, just after another's, and with a failing item's edits made.
    const kill = (mark: string) =>
      `mkdir .git/${mark} 2>/dev/null || exit 0; kill -9 $(grep '"type":"up"' ai_team/patrol_logs/journal.jsonl | tail -1 | sed 's/.*"pid":\\([0-9]*\\).*/\\1/')`;
    writeHook(team.root, 'pre-commit', `${kill('before')}; exit 1`);
    writeHook(team.root, 'post-commit', `[ -e src/shaky.txt ] || exit 0; ${kill('after')}`);
    let killed = false;
    const result = await team.work(team.cli(['run']), async (item) => {
      const answer = act(item);
      if (item === 'doomed' && !killed) await team.killHost();
      killed ||= item === 'doomed';
      return answer;
    });
    expect(team.events('up')).toHaveLength(4);
    await verify(result);
  },
);

test('a dropped link leaves a run on, Ctrl-C stops it, and the next goes on where it was', async () => {
  const steps = ['build', 'polish'].map((id) => ({ id, role: 'DEV01' }));
  const config = { setup: 'date +%N > left-by-setup', workflows: { feature: { steps } } };
  const team = night({ list: ['a', 'b'], config });
  const first = team.cli(['run']);
  const build = await team.ticketBoard.given('build: a');
  first.kill('SIGHUP');
  await first;
  team.edit('DEV01', { 'a.txt': 'a' });
  expect((await team.status()).backlog).toMatchObject({ run: { ending: null }, items: [{ state: 'running' }, {}] });

  const second = team.cli(['run']);
  await new Promise((resolve) => second.stdout.once('data', resolve));
  second.kill('SIGINT');
  expect(await second).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/interrupted +a/) });
  team.ticketBoard.reply(build);
  await team.waitForReason(await team.ticketBoard.find(({ ticket }) => ticket.title === 'polish: a'), 'held');
  expect((await team.status()).changes[0].waiting).toBe('its run is stopped; agentteam run goes on with it');

  // The person's commit and their new item are no part of the interrupted one.
  const items = JSON.parse(team.read(LIST));
  writeFiles(team.root, { 'mine.txt': 'mine', [LIST]: JSON.stringify([...items, { id: 'c', title: 'c' }]) });
  team.git('add', 'mine.txt');
  team.git('commit', '-qm', 'Mine');
  const tasks: string[] = [];
  const act = (_, { ticket }) => (tasks.push(ticket.title) ? { verdict: 'pass' } : null);
  const limited = await team.work(team.cli(['run', '--max-items', '1']), act);
  expect(limited).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('its limit of 1 item') });
  expect(team.git('show', '--format=', '--name-only').split('\n')).toEqual(['a.txt', LIST, 'progress.txt']);
  writeFiles(team.root, { 'stray.txt': '' });
  expect((await team.cli(['run'])).stderr).toMatch(/first: stray.txt$/);
  rmSync(join(team.root, 'stray.txt'));
  const last = await team.work(team.cli(['run', '--json']), (item, task) => {
    if (item === 'c') team.edit('DEV01', { '.gitignore': 'left-by-setup\n' });
    return act(item, task);
  });
  expect([last.exitCode, JSON.parse(last.stdout).passed]).toEqual([0, 3]);
  expect(tasks).toEqual(['polish: a', 'build: b', 'polish: b', 'build: c', 'polish: c']);
  expect([team.subjects(), team.dirt()]).toEqual([['Mine', 'a (a)', 'b (b)', 'c (c)'], '']);
  expect(team.git('ls-files')).not.toContain('left-by-setup');
});

test('a question, a dialog and a stall each park their item, and three in a row stop the run', async () => {
  const team = night({ list: ['asks', 'dialog', 'stalls', 'never'], limits: { park_after: '1s', stall: '1s' } });
  const result = await team.work(team.cli(['run']), async (item) => {
    team.edit('DEV01', { [`${item}.txt`]: item, '.gitignore': 'built\n', built: item });
    if (item === 'asks') return { verdict: 'question', body: 'Which colour?' };
    if (item === 'dialog') {
      team.gitAs('DEV01', 'add', 'dialog.txt');
      team.gitAs('DEV01', 'commit', '-qm', 'By the agent');
    }
    await team.waitForState('DEV01', 'idle');
    await team.role('DEV01').order({ set: { mode: item === 'dialog' ? 'dialog' : 'working' } });
    return null;
  });
  expect(result.stdout).toContain('3 items in a row failed');
  expect((await team.json('backlog')).items).toMatchObject([
    { state: 'parked', reason: expect.stringContaining('Which colour?') },
    { state: 'parked', reason: expect.stringContaining('dialog') },
    { state: 'parked', reason: expect.stringContaining('stalled'), ref: expect.stringContaining('stalls') },
    { state: 'open' },
  ]);
  expect(team.role('DEV01').values('dialogKey')).toEqual([]);
  expect([team.dirt(), team.git('diff', 'HEAD~2', 'HEAD')]).toEqual(['?? progress.txt', '']);
});

test('a usage limit only waits, until the time is up', async () => {
  const team = night({ list: ['a'], limits: { park_after: '1s' } });
  await team.json('run', '--detach');
  await team.ticketBoard.given('build: a');
  await team.role('DEV01').order({ set: { mode: 'limit' } });
  await team.waitForEvents('limited');
  await team.json('run', '--stop');
  const { run, items } = JSON.parse((await team.cli(['run', '--max-time', '3s', '--json'])).stdout);
  expect([run.ending.cause, items[0].state]).toEqual(['limit', 'interrupted']);
});

test("in worktrees, the person's edits and hooks have the last word", async () => {
  const files = { 'app.txt': 'start\n', 'notes.txt': 'start\n' };
  const team = night({ list: ['clashes', 'refused', 'fits'], isolation: 'worktree', files });
  writeHook(
    team.root,
    'pre-commit',
    '[ ! -e refused.txt ] || { echo tidied >> refused.txt; echo Lint failed; exit 1; }',
  );
  const result = await team.work(team.cli(['run', '--max-attempts', '1']), (item) => {
    if (item === 'clashes') {
      writeFileSync(join(team.root, 'app.txt'), 'mine\n');
      writeFileSync(join(team.root, 'notes.txt'), 'staged\n');
      team.git('add', 'notes.txt');
    }
    // A worktree's agent learns of failures, though they are not committed.
    if (item === 'fits')
      expect(team.read('ai_team/patrol_logs/backlog/progress.txt', 'DEV01')).toContain('Lint failed');
    team.edit('DEV01', { [item === 'clashes' ? 'app.txt' : `${item}.txt`]: item });
    return { verdict: 'pass' };
  });
  expect(result.exitCode).toBe(1);
  const { items } = await team.json('backlog');
  expect(items).toMatchObject([
    { state: 'parked', reason: expect.stringContaining('your uncommitted edits in app.txt') },
    { state: 'failed', reason: expect.stringContaining('Lint failed') },
    { state: 'passed' },
  ]);
  expect(await team.json('changes', '--all')).toMatchObject([
    { state: 'failed', detail: expect.stringContaining('your uncommitted edits in app.txt') },
    { state: 'failed', detail: expect.stringContaining('Lint failed') },
    { state: 'merged' },
  ]);
  expect((await team.json('inbox')).filter(({ ticket }) => ticket)).toMatchObject([
    { title: 'clashes has failed' },
    { title: 'refused has failed', detail: expect.stringContaining('Lint failed') },
  ]);
  expect(await team.json('recap')).toMatchObject({
    landed: [{ title: 'fits' }],
    failed: [{ title: 'clashes' }, { title: 'refused', detail: expect.stringContaining('Lint failed') }],
  });
  expect(team.git('show', `${items[0].ref}:app.txt`)).toBe('clashes');
  expect([team.subjects(), team.dirt(), team.read('app.txt')]).toEqual([
    ['fits (fits)'],
    ' M app.txt\nM  notes.txt',
    'mine\n',
  ]);
  expect(existsSync(join(team.root, 'refused.txt'))).toBe(false);
});

test('a question through `send ADMIN` parks its item, and so does any other standstill', async () => {
  const steps = [
    { id: 'build', role: 'DEV01' },
    { id: 'review', role: 'REV01' },
  ];
  const team = night({
    list: ['asks', 'waits'],
    roles: { DEV01: {}, REV01: {} },
    limits: { park_after: '1s' },
    config: { workflows: { feature: { steps } } },
  });
  await team.work(team.cli(['run']), async (item, task) => {
    const as = { env: { AGENTTEAM_ROLE: task.holder } };
    if (item === 'asks') await team.cli(['send', 'ADMIN', 'Which colour?'], as);
    else {
      // It hands on a task that waits for the one that it is part of.
      const { stderr } = await team.cli(['send', 'REV01', 'Help', '--parent', task.id, '--after', task.id], as);
      expect(stderr).toBe('');
    }
    return null;
  });
  expect((await team.json('backlog')).items).toMatchObject([
    { state: 'parked', reason: expect.stringContaining('DEV01 asked a question that nobody answered: Which colour?') },
    { state: 'parked', reason: expect.stringContaining('Nothing moved it on') },
  ]);
});

test('superseded, cancelled and deferred items are left out, and an unknown status is named first', async () => {
  const statuses = ['superseded', 'Cancelled', 'deferred', 'needs design', 'in_progress'];
  const team = night({ list: JSON.stringify(statuses.map((status, id) => ({ id, title: `Item ${id}`, status }))) });
  const result = await team.work(team.cli(['run']), () => ({ verdict: 'pass' }));
  expect(result.stderr).toMatch(/^Warning: The status "needs design" is not known, and counts as still to build: 3\./);
  expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('2 of 5 items pass, 3 skipped.') });
  expect(team.subjects()).toEqual(['Item 3 (3)', 'Item 4 (4)']);
});
