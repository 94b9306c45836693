import { chmodSync, existsSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gitIn, lines } from '../git/repository.ts';
import { startInRepository } from '../git/team.ts';
import { writeFiles } from '../support/scratch.ts';

test('two roles edit one file side by side, and nothing reaches the person before the merge', async () => {
  const team = await startInRepository({
    roles: ['BE01', 'FE01', 'QA01'],
    config: { isolation: 'worktree', copy: ['.env'], setup: 'cp .env made-by-setup' },
    files: { 'a.txt': lines(), '.gitignore': '.env\n', '.env': 'secret', 'ai_team/rules.md': 'rules' },
  });
  writeFiles(team.root, { '.git/hooks/pre-commit': '#!/bin/sh\nexit 1\n', 'mine.txt': 'mine' });
  chmodSync(join(team.root, '.git/hooks/pre-commit'), 0o755);
  const head = team.git('rev-parse', 'HEAD');
  const root = team.drop('ADMIN', 'BE01', 'Back end');
  const front = team.drop('ADMIN', 'FE01', 'Front end', `parent: ${root.id}`);
  const tests = team.drop('ADMIN', 'QA01', 'Tests', `parent: ${root.id}`);
  for (const task of [root, front, tests]) await team.waitForReceipt(task);
  expect(team.role('BE01').prompts[0]).toContain(` ${root.file} `);
  expect([team.read(root.file, 'BE01'), team.read('made-by-setup', 'BE01')]).toEqual(['# Back end\n', 'secret']);
  expect(gitIn(team.folderOf('BE01'))('status', '--porcelain')).toBe('?? made-by-setup');

  team.edit('BE01', { 'a.txt': lines({ 1: 'back' }) });
  team.edit('FE01', { 'a.txt': lines({ 18: 'front' }) });
  team.edit('QA01', { 'a.txt': lines({ 1: 'tests' }) });
  expect((await team.command('diff', { ticket: tests.id })).patch.match(/^\+\w+/gm)).toEqual(['+tests']);
  team.answer(root);
  // The links are gone, as after `git clean -fdx`, so this reply lands in the worktree's own copy.
  rmSync(join(team.folderOf('FE01'), 'ai_team'), { recursive: true });
  team.edit('FE01', { [front.file.replace('ADMIN-to-FE01', 'FE01-to-ADMIN')]: '---\nverdict: pass\n---\n# Done\n' });
  for (const task of [root, front]) await team.reaches(task, 'done');

  team.answer(tests);
  const repair = await team.handed('conflict');
  expect(repair.body).toContain('`a.txt`');
  expect(team.read('a.txt', 'QA01')).toMatch(/<<<<<<< .*\ntests\n=======\nback\n/);
  team.answer(repair);
  await team.reaches(repair, 'failed');
  const again = await team.handed('conflict');
  expect(again.body).toContain('still have conflict markers');
  const both = lines({ 1: 'back and tests', 18: 'front' });
  team.edit('QA01', { 'a.txt': both });
  team.answer(again);
  await team.reaches(tests, 'done');

  const branch = `agentteam/${root.id}`;
  const trailers = team.git('log', '--format=%(trailers:key=Ticket,valueonly,separator=)', `main..${branch}`);
  expect(trailers.split('\n').sort()).toEqual([root.id, front.id, tests.id]);
  expect((await team.command('diff', { ticket: front.id })).patch.match(/^\+\w+/gm)).toEqual(['+front']);
  expect((await team.command('undo', { ticket: front.id, yes: true })).branch).toBe(branch);
  expect(team.git('show', `${branch}:a.txt`)).not.toContain('front');
  expect((await team.command('diff', { ticket: front.id, thread: true })).patch).not.toContain('+front');
  expect((await team.command('diff', { ticket: front.id })).notes).toEqual(['This has been undone.']);
  await team.command('undo', { ticket: front.id, redo: true, yes: true });
  expect([team.git('rev-parse', 'HEAD'), team.read('a.txt')]).toEqual([head, lines()]);

  expect((await team.command('merge', { ticket: tests.id })).files).toEqual([{ path: 'a.txt', status: 'modified' }]);
  expect(team.read('a.txt')).toBe(both);
  expect(team.git('status', '--porcelain')).toBe('?? ai_team/tasks/\n?? mine.txt');
  expect((await team.command('undo', { ticket: root.id, thread: true, yes: true })).branch).toBeNull();
  expect(team.read('a.txt')).toBe(lines());
});

test('the worktree of a role that left long ago is removed, and its work is kept', async () => {
  const team = await startInRepository({ roles: ['DEV01', 'OLD01', 'NEW01'], config: { isolation: 'worktree' } });
  for (const role of ['OLD01', 'NEW01']) await team.waitForState(role, 'idle');
  await team.json('down');
  const [old, recent] = [team.folderOf('OLD01'), team.folderOf('NEW01')];
  team.edit('OLD01', { 'left.txt': 'left behind' });
  utimesSync(team.git('-C', old, 'rev-parse', '--git-path', 'index'), 0, 0);
  writeFileSync(join(team.root, '.agentteamrc'), team.read('.agentteamrc').replace(/^ +(?:OLD|NEW)01.*\n/gm, ''));
  await team.json('up');

  const { text } = await team.waitForNotice('OLD01 changed files');
  await expect.poll(() => existsSync(old), { timeout: 20_000 }).toBe(false);
  expect(team.git('show', `${/agentteam\/\S+/.exec(text)[0]}:left.txt`)).toBe('left behind');
  expect(existsSync(recent)).toBe(true);
});
