import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitWithHooks } from '../../src/git/hooks.ts';
import { projectWith } from '../features/worktrees/project.ts';
import { makeRepository } from '../git/repository.ts';
import { scratch } from '../support/scratch.ts';

test('files that git-crypt encrypts are readable in a worktree', async () => {
  const { next, write, git, top } = await projectWith({}, {});
  execFileSync('git-crypt', ['init'], { cwd: top, stdio: 'ignore' });
  write({ '.gitattributes': 'secret filter=git-crypt diff=git-crypt\n', secret: 'plain' });
  git('add', '-A');
  git('commit', '-qm', 'Add a secret');
  expect(git('cat-file', 'blob', 'HEAD:secret')).toContain('GITCRYPT');
  expect(readFileSync(join(await next(), 'secret'), 'utf8')).toBe('plain');
});

test("a commit has the person's name and signature", async () => {
  const repo = await makeRepository({ 'a.txt': 'a' });
  const key = join(scratch(), 'key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  const settings = {
    'user.name': 'Person',
    'user.email': 'p@example.com',
    'user.signingKey': key,
    'gpg.format': 'ssh',
  };
  for (const setting of [...Object.entries(settings), ['commit.gpgSign', 'true']]) repo.git('config', ...setting);
  const draft = { tree: 'HEAD', parents: [repo.git('rev-parse', 'HEAD')], message: 'Signed' };
  const { commit } = await commitWithHooks(repo.repository, draft);
  expect(repo.git('cat-file', 'commit', commit)).toMatch(/author Person .*SSH SIGNATURE/s);
});
