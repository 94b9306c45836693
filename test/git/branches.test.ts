import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dropMerged, mergeIntoCurrent } from '../../src/git/branches.ts';
import { lines, makeRepository } from './repository.ts';

/** A branch `work` and a `main` that has moved on since. */
async function diverged() {
  const repo = await makeRepository({ 'a.txt': lines(), 'b.txt': 'b', '.gitignore': '*.env\n' });
  repo.git('checkout', '-qb', 'work');
  repo.write({ 'a.txt': lines({ 1: 'work' }), 'prod.env': 'work' });
  repo.git('add', '-f', 'a.txt', 'prod.env');
  repo.git('commit', '-qm', 'Work');
  repo.git('checkout', '-q', 'main');
  repo.write({ 'a.txt': lines({ 18: 'main' }) });
  repo.git('commit', '-qam', 'Main');
  return { ...repo, merge: () => mergeIntoCurrent(repo.repository, 'work', 'Merge work') };
}

test('a merge keeps staged and unstaged work, needs no identity, and only then may its branch go', async () => {
  const repo = await diverged();
  repo.write({ 'b.txt': 'staged' });
  repo.git('add', 'b.txt');
  repo.write({ 'b.txt': 'unstaged', 'ai_team/tasks/T.md': 'ticket' });
  await dropMerged(repo.repository, 'work', 'HEAD');

  expect((await repo.merge()).files.map(({ path }) => path)).toEqual(['a.txt', 'prod.env']);
  expect(repo.read('a.txt')).toBe(lines({ 1: 'work', 18: 'main' }));
  expect([repo.git('show', 'HEAD:b.txt'), repo.git('show', ':b.txt'), repo.read('b.txt')]).toEqual([
    'b',
    'staged',
    'unstaged',
  ]);
  expect(repo.git('log', '-1', '--format=%an: %s')).toBe('agentteam: Merge work');
  expect((await repo.merge()).files).toEqual([]);
  await dropMerged(repo.repository, 'work', 'HEAD');
  expect(repo.git('branch')).toBe('* main');
});

test('a merge refuses whatever would cost the person work', async () => {
  const repo = await diverged();
  repo.git('config', 'merge.autoStash', 'true');
  const refuses = async (why: string) => {
    const look = () => [repo.state().files, repo.git('rev-parse', 'HEAD'), repo.git('status', '--porcelain')];
    const before = look();
    await expect(repo.merge()).rejects.toThrow(why);
    expect(look()).toEqual(before);
  };
  repo.write({ 'prod.env': 'secret' });
  await refuses('prod.env');
  rmSync(join(repo.top, 'prod.env'));
  repo.write({ 'a.txt': lines({ 1: 'mine' }) });
  await refuses('a.txt');
  repo.git('commit', '-qam', 'Mine');
  await refuses('work conflicts with main in a.txt');
  repo.git('checkout', '-q', '--detach');
  await refuses('HEAD is detached');
  expect(() => repo.git('merge', 'work')).toThrow();
  await refuses('A git merge is in progress');
});
