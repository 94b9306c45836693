import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { repositoryOf } from '../../src/features/changes/project.ts';
import { CHECKPOINTS, checkpoint, pruneRefs, snapshot } from '../../src/git/checkpoint.ts';
import { diffOf } from '../../src/git/diff.ts';
import { dirtyPaths, openRepository, readOnly } from '../../src/git/repository.ts';
import { workspaceAt } from '../../src/tickets/workspace.ts';
import { scratch } from '../support/scratch.ts';
import { filesIn, gitIn, lines, makeRepository } from './repository.ts';

test('a checkpoint holds all that is not ignored, less the workspace, and touches nothing of the person', async () => {
  const repo = await makeRepository({ '.gitignore': '.env\n', 'a.txt': 'a', 'ai_team/rules.md': 'rules' });
  repo.write({ 'a.txt': 'stashed' });
  repo.git('stash');
  repo.write({ 'a.txt': 'staged' });
  repo.git('add', 'a.txt');
  repo.write({ 'a.txt': 'unstaged', 'new.txt': 'new', '.env': 'secret', 'ai_team/tasks/T.md': 'ticket' });
  const before = repo.state();
  // As inside a git hook.
  vi.stubEnv('GIT_INDEX_FILE', join(repo.top, '.git/index'));
  vi.stubEnv('GIT_DIR', scratch());

  const commit = await checkpoint(repo.repository, 'test');
  expect(repo.git('ls-tree', '-r', '--name-only', commit).split('\n')).toEqual(['.gitignore', 'a.txt', 'new.txt']);
  expect(repo.git('show', `${commit}:a.txt`)).toBe('unstaged');
  expect(await dirtyPaths(repo.repository)).toEqual(['a.txt', 'new.txt']);
  expect(repo.state()).toEqual(before);
});

test('works with no commits, an ignored workspace, and a nested repository that has none either', async () => {
  const repo = await makeRepository({ '.gitignore': 'ai_team\n', 'ai_team/x': 'x', 'z.txt': 'z' }, { commit: false });
  mkdirSync(join(repo.top, 'nested'));
  gitIn(join(repo.top, 'nested'))('init', '-q');
  const before = repo.state();
  const change = await repo.task(() => repo.write({ 'z.txt': 'y' }));
  expect((await diffOf(repo.repository, [change])).files).toEqual([{ path: 'z.txt', status: 'modified' }]);
  await repo.undo(change);
  expect(repo.state()).toEqual(before);
});

test('says so when there is no repository, or no git', async () => {
  const folder = scratch();
  await expect(openRepository(folder)).rejects.toThrow(`${folder} is not in a git repository.`);
  const { top } = await makeRepository();
  vi.stubEnv('PATH', folder);
  await expect(openRepository(top)).rejects.toThrow('The git program is not installed');
});

test('a diff of several changes leaves out what happened between them, and can be had without writing', async () => {
  const repo = await makeRepository({ 'a.txt': lines() });
  const first = await repo.task(() => repo.write({ 'a.txt': lines({ 1: 'first' }) }));
  repo.write({ 'a.txt': lines({ 1: 'first', 10: 'person' }) });
  const second = await repo.task(() => repo.write({ 'a.txt': lines({ 1: 'first', 10: 'person', 18: 'second' }) }));
  repo.write({ 'a.txt': lines({ 1: 'person', 10: 'person', 18: 'second' }) });
  const from = await checkpoint(repo.repository, 'third');
  repo.write({ 'a.txt': lines({ 1: 'third', 10: 'person', 18: 'second' }) });

  const before = filesIn(join(repo.top, '.git'));
  const [two, three] = await readOnly(repo.repository, async (view) => [
    await diffOf(view, [first, second]),
    await diffOf(view, [first, second, { from, to: await snapshot(view) }]),
  ]);
  expect(two.patch.match(/^\+\w+/gm)).toEqual(['+first', '+second']);
  expect(two.patch.match(/^diff/gm)).toHaveLength(1);
  expect(three.patch.match(/^\+\w+/gm)).toEqual(['+first', '+second', '+third']);
  expect(filesIn(join(repo.top, '.git'))).toEqual(before);
});

test('pruning takes old checkpoints only, and spares those that are needed', async () => {
  const repo = await makeRepository();
  const { from, to } = await repo.task(() => repo.write({ 'a.txt': 'a' }));
  expect(await pruneRefs(repo.repository, [CHECKPOINTS], Date.now() - 3_600_000, new Set())).toBe(0);
  expect(await pruneRefs(repo.repository, [CHECKPOINTS], Date.now() + 3_600_000, new Set([to]))).toBe(1);
  expect(repo.git('for-each-ref', '--format=%(objectname)', 'refs/agentteam')).toBe(to);
  expect(from).not.toBe(to);
});

test('a file that vanishes meanwhile does not stop a checkpoint, and a split index stays as it is', async () => {
  const repo = await makeRepository({ '.gitattributes': 'a.txt filter=tidy\n', 'b.txt': 'b' });
  repo.git('config', 'filter.tidy.clean', 'rm -f temporary; cat');
  repo.git('config', 'core.splitIndex', 'true');
  repo.git('update-index', '--split-index');
  repo.write({ 'a.txt': 'a', temporary: 'soon gone' });
  const before = repo.state().git;
  const commit = await checkpoint(repo.repository, 'test');
  expect(repo.git('ls-tree', '--name-only', commit)).toBe('.gitattributes\na.txt\nb.txt');
  expect(repo.state().git).toEqual(before);
});

test('a repository that is the home folder, or that ignores the project, is not used', async () => {
  const repo = await makeRepository({ '.gitignore': 'scratch\n', 'shop/a': 'a', 'scratch/shop/a': 'a' });
  const open = (folder: string) =>
    repositoryOf({ root: join(repo.top, folder), workspace: workspaceAt(join(repo.top, folder, 'ai_team')) });
  expect((await open('shop')).excluded).toEqual(['shop/ai_team']);
  await expect(open('scratch/shop')).rejects.toThrow('ignores the project');
  vi.stubEnv('HOME', repo.top);
  await expect(open('shop')).rejects.toThrow('is your home folder');
});
