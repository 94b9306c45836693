import { expect, test } from 'vitest';
import { writeFiles } from '../../support/scratch.ts';
import { until } from '../../support/wait.ts';
import { makeBuilders, startBuilders } from './team.ts';

test('do builds in a worktree although the team shares the checkout, and leaves git status as it was', async () => {
  const team = makeBuilders({
    roles: { PM01: {}, DEV01: { check: 'grep -q right a.txt' } },
    files: { 'a.txt': 'wrong\n', 'b.txt': 'b\n' },
  });
  writeFiles(team.root, { 'b.txt': 'mine\n' });
  const before = team.git('status', '--porcelain', '-uall');

  const waiting = team.cli(['do', 'Fix', 'the typo\n\nIt is in a.txt.', '--wait', '--json']);
  const task = await team.build('Fix the typo', { 'a.txt': 'right\n' }, '# Re: it\n\nOne word was misspelt.');
  const { exitCode, stdout, stderr } = await waiting;

  expect([exitCode, task.holder]).toEqual([0, 'DEV01']);
  expect(stderr).toContain('Your uncommitted work is left out: b.txt.');
  const change = JSON.parse(stdout);
  const branch = `agentteam/${change.id}`;
  const head = team.git('rev-parse', branch);
  expect(change).toMatchObject({
    title: 'Fix the typo',
    state: 'ready',
    branch,
    base: 'main',
    head,
    url: null,
    waiting: null,
    stat: { files: 1, added: 1, removed: 1 },
  });
  expect(team.git('log', '-1', '--format=%B', branch)).toMatch(
    /^Fix the typo\n\nIt is in a.txt.\n\nOne word was misspelt.\n\nTested with `grep -q right a.txt`.$/,
  );
  expect([team.read('a.txt'), team.git('status', '--porcelain', '-uall')]).toEqual(['wrong\n', before]);
  await until(
    () => team.folderOf('DEV01') === team.root,
    () => 'DEV01 to be back in the checkout',
  );
});

test('two workflows that the lead starts in one turn share nothing', async () => {
  const land = { id: 'land', merge: true, approve: true };
  const team = await startBuilders({
    roles: ['PM01', 'DEV01'],
    config: { isolation: 'worktree', workflows: { feature: { steps: [{ id: 'build', role: 'DEV01' }, land] } } },
  });
  const asked = team.drop('ADMIN', 'PM01', 'Both of these');
  await team.waitForReceipt(asked);
  const start = (title: string) => team.command('start', { workflow: 'feature', title, parent: asked.id }, 'PM01');
  const [one, two] = [await start('One'), await start('Two')];
  await team.build('One', { 'one.txt': '1' });
  await team.build('Two', { 'two.txt': '2' });
  await team.becomes(two, 'waiting', ({ waitsFor }) => waitsFor === 'approval');
  expect((await team.command('diff', { ticket: two.id })).files).toEqual([{ path: 'two.txt', status: 'added' }]);
  await expect(team.command('merge', { ticket: asked.id })).rejects.toThrow('has several changes');

  await team.command('cancel', { ticket: one.id });
  await team.command('approve', { id: (await team.status()).approvals[0].id });
  await team.becomes(two, 'merged');

  expect(team.git('ls-files', '*.txt')).toBe('two.txt');
  expect(team.filesOn((await team.becomes(one, 'cancelled')).branch)).toEqual(['one.txt']);
});

test('the palette starts and revises a change from unquoted words', async () => {
  const team = await startBuilders({ roles: ['DEV01'], config: { isolation: 'worktree' } });
  const screen = await team.attach();
  const run = async (line: string, answer: string) => {
    screen.press('C-b', ':');
    await screen.waitFor('Enter run');
    screen.type(line);
    screen.press('Enter');
    await screen.waitFor(answer);
  };
  await run('do Add a greeting', 'Started 001: Add a greeting');
  screen.press('Escape');
  await screen.waitForGone('Started 001');
  await team.build('Add a greeting', { 'hello.txt': 'hello\n' });
  await screen.waitFor(/Add a greeting.*ready/);
  await run('revise 001 Say it louder', 'Sent 001 back');
  expect((await team.given('Add a greeting')).ticket.body).toContain('> Say it louder');
});

test('a change that fails names the check that failed', async () => {
  const team = await startBuilders({
    roles: { DEV01: { check: ['true', 'test -f b.txt'] } },
    config: { limits: { rounds: 1 } },
  });
  const change = await team.ask('Add b');
  await team.build('Add b', { 'a.txt': 'a\n' });

  const reason = 'The step build failed its check `test -f b.txt`.';
  expect((await team.becomes(change, 'failed')).detail).toBe(reason);
  await expect
    .poll(async () => (await team.status()).inbox.find(({ kind }) => kind === 'failed')?.detail)
    .toContain(reason);
});
