import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { advanceBranch } from '../../src/git/checkout.ts';
import { CheckoutBusy } from '../../src/git/repository.ts';
import { makeRepository } from './repository.ts';

/** A commit ahead of `main` that edits two files and deletes one. */
async function ahead() {
  const repo = await makeRepository({
    'a.txt': 'a\n',
    'b.txt': 'b\n',
    key: 'key\n',
    '.gitattributes': '* text=auto\n',
  });
  const from = repo.git('rev-parse', 'HEAD');
  repo.write({ 'a.txt': 'A\n', 'b.txt': 'B\n' });
  repo.git('rm', '-q', 'key');
  repo.git('commit', '-qam', 'Ahead');
  const to = repo.git('rev-parse', 'HEAD');
  repo.git('reset', '-q', '--hard', from);
  const advance = (...inPlace: string[]) =>
    advanceBranch(repo.repository, { branch: 'main', from, to, inPlace: new Set(inPlace) });
  return { ...repo, from, to, advance };
}

test('a file that leaves git stays on disk, while another is written', async () => {
  const { repository, git, write, read } = await makeRepository({ 'kept.txt': 'kept', 'other.txt': 'old' });
  const from = git('rev-parse', 'HEAD');
  git('rm', '-q', 'kept.txt');
  write({ 'other.txt': 'new' });
  git('commit', '-qam', 'Next');
  const to = git('rev-parse', 'HEAD');
  git('reset', '-q', '--hard', from);
  await advanceBranch(repository, { branch: 'main', from, to, inPlace: new Set(['kept.txt']) });
  expect([git('rev-parse', 'HEAD'), git('status', '--porcelain')]).toEqual([to, '?? kept.txt']);
  expect([read('kept.txt'), read('other.txt')]).toEqual(['kept', 'new']);
});

test('a file that is in place stays as it is, and what was staged for it is kept', async () => {
  const repo = await ahead();
  repo.write({ 'a.txt': 'staged\n' });
  repo.git('add', 'a.txt');
  repo.write({ 'a.txt': 'A\nmine\n' });
  await expect(repo.advance()).rejects.toThrow('uncommitted edits in a.txt');
  await repo.advance('a.txt');
  expect([repo.git('status', '--porcelain'), repo.read('a.txt'), repo.read('b.txt')]).toEqual([
    ' M a.txt',
    'A\nmine\n',
    'B\n',
  ]);
  expect(repo.git('show', `${repo.git('for-each-ref', '--format=%(refname)', 'refs/agentteam')}:a.txt`)).toBe('staged');
});

test('nothing changes while the person holds the index, or after they have moved on', async () => {
  const repo = await ahead();
  const refuses = async () => {
    const before = repo.state();
    await expect(repo.advance('a.txt')).rejects.toThrow(CheckoutBusy);
    expect(repo.state()).toEqual(before);
  };
  repo.write({ '.git/index.lock': '' });
  await refuses();
  rmSync(join(repo.top, '.git/index.lock'));
  repo.git('switch', '-qc', 'other');
  await refuses();
  repo.git('switch', '-q', 'main');
  repo.git('commit', '-qm', 'Mine', '--allow-empty');
  await refuses();
});

test('permissions and line ends outlast a merge, and its undo', async () => {
  const repo = await ahead();
  repo.write({ 'a.txt': 'a\r\n', key: 'key\r\n' });
  for (const path of ['b.txt', 'key']) chmodSync(join(repo.top, path), 0o600);
  repo.git('add', '-A');
  const before = repo.state().files;
  await repo.advance();
  expect(repo.state().files).toMatchObject({ 'a.txt': expect.stringContaining('A\r\n'), 'b.txt': '100600 B\n' });
  expect(repo.git('status', '--porcelain')).toBe('');
  await repo.undo(repo);
  expect(repo.state().files).toEqual(before);
});
