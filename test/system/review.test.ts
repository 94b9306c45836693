import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBuilders } from '../features/changes/team.ts';
import { gitIn } from '../git/repository.ts';
import { AGENTTEAM } from '../support/sandbox.ts';
import { writeFiles } from '../support/scratch.ts';
import { openScreen } from '../support/screen.ts';

const lines = (count: number, edits = {}) =>
  Array.from({ length: count }, (_, index) => `${edits[index + 1] ?? `line ${index + 1}`}\n`).join('');
const start = (files = {}) => startBuilders({ roles: ['DEV01'], config: { isolation: 'worktree' }, files });

test('the mouse marks a range and opens a gap, and an edit in $EDITOR joins the change', async () => {
  const team = await start({ 'a b.txt': lines(100) });
  team.git('config', 'user.name', 'Person');
  team.git('config', 'user.email', 'person@localhost');
  const change = await team.ready('Reword', { 'a b.txt': lines(100, { 50: 'fifty' }) });
  const screen = await team.attach({ cols: 100, rows: 50, env: { EDITOR: 'sed -i s/fifty/mended/' } });
  screen.press('C-b', 'v');
  await screen.waitFor(/⋯ 46 lines.*⋯ 47 lines/s);

  screen.click(screen.find('line 48'), screen.find('fifty'));
  screen.press('c', 'Why?', 'Enter');
  await screen.waitFor('a b.txt:48-50');
  screen.click(screen.find('⋯ 46 lines'));
  await screen.waitFor(/⋯ 26 lines.*27 +27 +line 27/s);

  screen.press('e');
  await screen.waitFor('This has changed since you opened it');
  screen.press('m', 'y');
  await screen.waitFor('Nothing was merged: 001 has changed since you read it');
  screen.press('r');
  await screen.waitFor('+ mended');
  expect(team.git('show', `${change.branch}:a b.txt`)).toContain('mended');
  expect(team.read('a b.txt')).toBe(lines(100));
});

test('what a newer base brought is no part of what changed since the review', async () => {
  const team = await start({ 'a.txt': lines(20), 'b.txt': 'b\n' });
  const change = await team.ready('Reword', { 'a.txt': lines(20, { 2: 'two' }) });
  const read = () => team.command('review-read', { reference: change.id });
  await team.command('review-edit', { ticket: change.id, reviewed: (await read()).span });
  expect((await read()).notes).toEqual(['Nothing has changed since your last review.']);

  writeFiles(team.root, { 'b.txt': 'theirs\n' });
  gitIn(team.root)('commit', '-qam', 'Move the base');
  await team.command('revise', { change: change.id, update: true });
  await team.build('Reword', { 'a.txt': lines(20, { 2: 'two', 19: 'nineteen' }) });
  await team.becomes(change, 'ready', ({ start: now }) => now !== change.start);

  expect(await read()).toMatchObject({ showing: 'since', files: [{ path: 'a.txt', added: 1, removed: 1 }] });
});

test('a diff past the limit is refused with its size, and the change can still be judged', async () => {
  const team = await start({ 'a.txt': 'a\n' });
  await team.ready('Generate', { 'big.txt': '.\n'.repeat(200_001) });
  const screen = await team.attach({ cols: 140, rows: 24 });
  screen.press('C-b', 'v');
  await screen.waitFor(/The diff has 200,001 lines, and at most 200,000 are shown.*m merge/s);
});

test('keys typed while the review starts, or while an editor has the terminal, decide nothing', async () => {
  const team = await start({ 'a.txt': 'a\n' });
  await team.ready('Reword', { 'a.txt': 'b\n' });
  const gate = join(team.root, '.git', 'gate');
  const env = { ...team.env, EDITOR: `echo Editing; until [ -e '${gate}' ]; do sleep 0.1; done; :` };
  const screen = openScreen({ command: [...AGENTTEAM, 'review'], cwd: team.root, env, cols: 100, rows: 24 });
  // Only a key that comes after a pause counts, so it is pressed until it has.
  const beginComment = () =>
    expect
      .poll(
        () => {
          if (!screen.text().includes('Enter keep')) screen.press('C');
          return screen.text();
        },
        { interval: 1000, timeout: 40_000 },
      )
      .toContain('Enter keep');

  screen.type('X');
  await screen.waitFor('a.txt');
  await beginComment();
  expect(screen.raw()).not.toContain('Cancel');

  screen.press('Enter', 'G', 'e');
  await screen.waitFor('Editing');
  screen.type('my');
  await screen.waitFor(/^my/m);
  writeFileSync(gate, '');
  await screen.waitFor('m merge');
  await beginComment();
  expect(screen.raw()).not.toMatch(/Merg(e|ing)/);
});

test('an approval shows the checks of its change, though the step before it has none', async () => {
  const steps = [
    { id: 'build', role: 'DEV01', check: 'true' },
    { id: 'accept', role: 'PM01' },
    { id: 'land', merge: true, approve: true },
  ];
  const config = { isolation: 'worktree', workflows: { feature: { steps } } };
  const team = await startBuilders({ roles: ['PM01', 'DEV01'], config, files: { 'a.txt': 'a\n' } });
  const change = await team.ask('Reword', { workflow: 'feature' });
  await team.build('build: Reword', { 'a.txt': 'b\n' });
  await team.build('accept: Reword', {});
  await expect
    .poll(() => team.command('review-read', { reference: change.id }))
    .toMatchObject({ approval: { id: expect.any(String) }, checks: [{ name: 'true', passed: true }] });
});
