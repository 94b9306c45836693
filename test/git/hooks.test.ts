import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { snapshot } from '../../src/git/checkpoint.ts';
import { commitWithHooks } from '../../src/git/hooks.ts';
import { makeRepository, writeHook } from './repository.ts';

async function drafted() {
  const repo = await makeRepository({ 'a.txt': 'a\n', '.gitignore': 'node_modules/\n' });
  repo.write({ 'a.txt': 'draft\n' });
  const draft = { tree: await snapshot(repo.repository), parents: [repo.git('rev-parse', 'HEAD')], message: 'Draft' };
  repo.write({ 'a.txt': 'mine\n', 'notes.txt': 'mine\n', 'node_modules/tool/word': 'formatted\n' });
  return { ...repo, commit: () => commitWithHooks(repo.repository, draft) };
}

test("hooks see the draft, the branch and the installed tools, and never the person's edits", async () => {
  const repo = await drafted();
  writeHook(repo.top, 'pre-commit', 'cat node_modules/tool/word >> a.txt; git add -A');
  writeHook(repo.top, 'commit-msg', 'echo "On $(git branch --show-current)" >> "$1"');
  const before = repo.state();
  const { commit } = await repo.commit();
  expect(repo.git('show', '--format=%B', '--name-only', commit)).toBe('Draft\nOn main\n\n\na.txt');
  expect(repo.git('show', `${commit}:a.txt`)).toBe('draft\nformatted');
  expect(repo.state()).toEqual(before);
});

test('a hook that refuses is quoted, also from an ignored core.hooksPath, and changes nothing', async () => {
  const repo = await drafted();
  writeHook(repo.top, 'pre-commit', 'echo fixed > a.txt; echo lint failed; exit 1');
  execFileSync('mv', ['.git/hooks', 'node_modules/hooks'], { cwd: repo.top });
  repo.git('config', 'core.hooksPath', 'node_modules/hooks');
  const before = repo.state();
  await expect(repo.commit()).rejects.toThrow('The pre-commit hook refused it: lint failed');
  expect(repo.state()).toEqual(before);
});
