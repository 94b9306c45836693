import { chmodSync, cpSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replaceFiles } from '../../src/git/checkout.ts';
import { planUndo } from '../../src/git/undo.ts';
import { scratch } from '../support/scratch.ts';
import { gitIn, initRepository, lines, makeRepository } from './repository.ts';

test('undoes every kind of change, leaves tickets alone, and can itself be undone', async () => {
  const repo = await makeRepository({
    'gone.txt': 'gone',
    'old name.txt': lines(),
    '设计/说明.md': '一',
    'logo.png': new Uint8Array([0, 1, 2, 255]),
    'run.sh': 'true',
    'private.txt': 'mine',
    'becomes-folder': 'file',
    'ai_team/tasks/old.md': 'old',
  });
  const at = (path: string) => join(repo.top, path);
  chmodSync(at('private.txt'), 0o600);
  repo.git('checkout', '-q', '--detach');
  const tickets = { 'ai_team/tasks/old.md': 'edited', 'ai_team/tasks/new.md': 'new' };
  const before = repo.state();
  const change = await repo.task(() => {
    for (const path of ['gone.txt', 'becomes-folder']) rmSync(at(path));
    renameSync(at('old name.txt'), at('新 名字.txt'));
    chmodSync(at('run.sh'), 0o755);
    symlinkSync('run.sh', at('link'));
    repo.write({
      'a/b/-new*\n.txt': 'new',
      ':(top)odd': 'odd',
      '设计/说明.md': '二',
      'private.txt': 'theirs',
      ...tickets,
    });
    repo.write({ 'logo.png': new Uint8Array([0, 9, 254]), 'becomes-folder/inner': 'inner' });
  });
  const after = repo.state();

  const undone = await repo.undo(change);
  const kept = Object.fromEntries(Object.keys(tickets).map((path) => [path, after.files[path]]));
  expect(repo.state()).toEqual({ ...before, files: { ...before.files, ...kept } });
  await repo.undo(undone);
  expect(repo.state()).toEqual(after);
});

test('keeps later edits to the same file, and on a conflict changes nothing at all', async () => {
  const repo = await makeRepository({ 'a.txt': lines(), 'b.txt': lines() });
  const change = await repo.task(() => repo.write({ 'a.txt': lines({ 2: 'agent' }), 'b.txt': lines({ 2: 'agent' }) }));
  repo.write({ 'b.txt': lines({ 2: 'person' }) });
  const before = repo.state();
  await expect(repo.undo(change)).rejects.toThrow('later edits conflict with the undo in b.txt');
  expect(repo.state()).toEqual(before);

  repo.write({ 'b.txt': lines({ 2: 'agent', 15: 'person' }) });
  await repo.undo(change);
  expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual([lines(), lines({ 15: 'person' })]);
});

test('changes nothing if a file is edited between the plan and the undo', async () => {
  const repo = await makeRepository({ 'a.txt': 'a', 'b.txt': 'b' });
  const plan = await planUndo(repo.repository, [await repo.task(() => repo.write({ 'a.txt': 'A', 'b.txt': 'B' }))]);
  repo.write({ 'b.txt': 'P' });
  await expect(replaceFiles(repo.repository, plan, 'undo')).rejects.toThrow('b.txt');
  expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual(['A', 'P']);
});

test("does not take the person's files for the task's when the task changes what is ignored", async () => {
  const repo = await makeRepository({ '.gitignore': '.env\nkeys/\n' });
  repo.write({ '.env': 'secret', 'keys/id': 'key', 'notes.txt': 'notes' });
  const before = repo.state();
  const change = await repo.task(() => repo.write({ '.gitignore': 'notes.txt\n' }));
  expect((await planUndo(repo.repository, [change])).left).toEqual(['.env', 'keys/id']);

  repo.write({ 'notes.txt': 'more notes' });
  await expect(repo.undo(change)).rejects.toThrow('notes.txt');
  repo.write({ 'notes.txt': 'notes' });
  await repo.undo(change);
  expect(repo.state()).toEqual(before);
});

test('never writes over an ignored file that stands where a folder was, or in one where a file was', async () => {
  const repo = await makeRepository({ '.gitignore': '*.log\n', out: 'file' });
  repo.write({ 'x.log/kept': 'kept' });
  repo.git('add', '-f', 'x.log');
  const change = await repo.task(() => {
    for (const path of ['out', 'x.log']) rmSync(join(repo.top, path), { recursive: true });
  });
  repo.write({ 'out/run.log': 'mine', 'x.log': 'mine' });
  const before = repo.state();
  await expect(repo.undo(change)).rejects.toThrow('in the way: out/run.log, x.log');
  expect(repo.state()).toEqual(before);
});

test('leaves a submodule as it is, and names it', async () => {
  const library = scratch({ 'lib.txt': 'one' });
  initRepository(library);
  const repo = await makeRepository({ 'a.txt': 'a' });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'lib');
  const change = await repo.task(() => {
    repo.write({ 'a.txt': 'b', 'lib/lib.txt': 'two' });
    gitIn(join(repo.top, 'lib'))('commit', '-qam', 'Two');
  });
  expect((await planUndo(repo.repository, [change])).left).toEqual(['lib']);
  await repo.undo(change);
  expect([repo.read('a.txt'), repo.read('lib/lib.txt')]).toEqual(['a', 'two']);
});

test('during a merge, checkpoints work and undo refuses', async () => {
  const repo = await makeRepository({ 'a.txt': 'a' });
  for (const branch of ['one', 'two']) {
    repo.git('checkout', '-qb', branch, 'main');
    repo.write({ 'a.txt': branch });
    repo.git('commit', '-qam', branch);
  }
  expect(() => repo.git('merge', 'one')).toThrow();
  const { git: before } = repo.state();
  const change = await repo.task(() => repo.write({ 'b.txt': 'b' }));
  expect(repo.git('diff', '--name-only', change.from, change.to)).toBe('b.txt');
  await expect(repo.undo(change)).rejects.toThrow('A git merge is in progress');
  expect(repo.state().git).toEqual(before);
});

test('keeps line ends that git converts, and refuses where a filter would lose part of a file', async () => {
  const crlf = (text: string) => text.replaceAll('\n', '\r\n');
  const repo = await makeRepository({ '.gitattributes': '* text=auto\n*.nb filter=strip\n' });
  repo.git('config', 'filter.strip.clean', 'sed /output/d');
  repo.write({ 'windows.txt': `\ufeff${crlf(lines())}`, 'book.nb': 'code\noutput of a week\n' });
  const before = repo.state();
  await repo.undo(await repo.task(() => repo.write({ 'windows.txt': `\ufeff${crlf(lines({ 3: 'agent' }))}` })));
  expect(repo.state()).toEqual(before);

  const change = await repo.task(() => repo.write({ 'book.nb': 'new code\noutput of a week\n' }));
  await expect(repo.undo(change)).rejects.toThrow('the git filter "strip" keeps part of book.nb');
  expect(repo.read('book.nb')).toContain('output of a week');
});

test('a deleted file comes back with its permissions and line ends', async () => {
  const repo = await makeRepository({ '.gitattributes': '* text=auto\n' });
  repo.write({ 'keys/id': 'key\n', 'windows.txt': 'a\r\nb\r\n', 'mixed.txt': 'a\nb\r\nc\n', 'unix.txt': 'a\nb\n' });
  repo.write({ 'rewritten.txt': 'a\r\nb\r\n' });
  repo.git('config', 'core.autocrlf', 'true');
  chmodSync(join(repo.top, 'keys/id'), 0o600);
  chmodSync(join(repo.top, 'keys'), 0o700);
  const before = repo.state();
  const change = await repo.task(() => {
    for (const path of ['keys', 'windows.txt', 'mixed.txt', 'unix.txt'])
      rmSync(join(repo.top, path), { recursive: true });
    repo.write({ 'rewritten.txt': 'a\nB\n' });
  });
  await repo.undo(change);
  expect(repo.state()).toEqual(before);
  expect(statSync(join(repo.top, 'keys')).mode & 0o777).toBe(0o700);
});

test.each([
  ['a rule at the top', { '.gitignore': 'backend/.env\nbackend/data/\n' }],
  ['a rule in the folder', { 'backend/.gitignore': '.env\ndata/\n' }],
])('ignored files go back with a folder that was renamed, with %s', async (_, rules) => {
  const repo = await makeRepository({ ...rules, 'backend/app.js': 'app' });
  repo.write({ 'backend/.env': 'secret', 'backend/data/db.sqlite': 'rows' });
  const before = repo.state().files;
  const change = await repo.task(() => repo.git('mv', 'backend', 'server'));
  repo.git('reset', '-q');
  await repo.undo(change);
  expect(repo.state().files).toEqual(before);
});

test('an ignored file is not deleted, wherever a task moved or copied it', async () => {
  const repo = await makeRepository({ '.gitignore': '/api/.env\n/data/\n', 'api/app.js': 'app' });
  repo.write({ 'api/.env': 'secret', 'data/old/db.sqlite': 'rows' });
  const at = (path: string) => join(repo.top, path);
  const change = await repo.task(() => {
    cpSync(at('api'), at('service'), { recursive: true });
    rmSync(at('api'), { recursive: true });
    renameSync(at('data/old/db.sqlite'), at('fixture.db'));
  });
  expect((await planUndo(repo.repository, [change])).left).toEqual(['fixture.db', 'service/.env']);
  await repo.undo(change);
  expect(Object.keys(repo.state().files).sort()).toEqual(['.gitignore', 'api/app.js', 'fixture.db', 'service/.env']);
});

test.each(['empty', 'committed', 'staged outside'])('sees the files of a nested repository: %s', async (how) => {
  const repo = await makeRepository({ 'a.txt': 'a' });
  const change = await repo.task(() => {
    repo.write({ 'web/app.js': 'app', 'web/.gitignore': 'dist\n', 'web/dist': 'built', 'web/inner/b.js': 'b' });
    initRepository(join(repo.top, 'web/inner'));
    initRepository(join(repo.top, 'web'), { commit: how !== 'empty' });
    if (how === 'staged outside') repo.git('add', '-A');
  });
  const names = repo.git('diff', '--name-only', change.from, change.to);
  expect(names.split('\n')).toEqual(['web/.gitignore', 'web/app.js', 'web/inner/b.js']);
  rmSync(join(repo.top, 'web/dist'));
  await repo.undo(change);
  expect(readdirSync(repo.top).sort()).toEqual(['.git', 'a.txt']);
  expect(readdirSync(join(repo.top, '.git/agentteam-removed'))).toHaveLength(2);
});
