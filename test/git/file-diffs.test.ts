import { chmodSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blobText, DIFF_LIMITS, fileDiffs } from '../../src/git/file-diffs.ts';
import { changedWords, parseHunks } from '../../src/git/hunks.ts';
import { openRepository } from '../../src/git/repository.ts';
import { scratch, writeFiles } from '../support/scratch.ts';
import { initRepository, lines } from './repository.ts';

test('each kind of change to a file comes with its own hunks, whatever its name or text', async () => {
  const root = scratch();
  writeFiles(root, { 'gone.txt': 'x\n', link: 'text\n', 'old name': lines(), 'run.sh': 'true\n', z: 'a\n' });
  const git = initRepository(root);
  rmSync(join(root, 'gone.txt'));
  rmSync(join(root, 'link'));
  symlinkSync('z', join(root, 'link'));
  renameSync(join(root, 'old name'), join(root, 'new\n"名"'));
  chmodSync(join(root, 'run.sh'), 0o755);
  writeFiles(root, { 'a.bin': '\0\x01', 'huge.txt': 'x'.repeat(2_000_001), z: 'diff --git a/z b/z\n@@ -1 +1 @@' });
  git('add', '-A');

  const files = await fileDiffs(await openRepository(root), { from: 'HEAD', to: git('write-tree') });
  const shown = files.map(({ path, status, binary, hunks }) => [
    path,
    binary ? 'binary' : status,
    ...parseHunks(hunks).flatMap((hunk) => hunk.lines.map(({ sign, text }) => sign + text)),
  ]);
  expect(shown).toEqual([
    ['a.bin', 'binary'],
    ['gone.txt', 'deleted', '-x'],
    ['huge.txt', 'binary'],
    ['link', 'modified', '-text', '+z'],
    ['new\n"名"', 'renamed'],
    ['run.sh', 'modified'],
    ['z', 'modified', '-a', '+diff --git a/z b/z', '+@@ -1 +1 @@'],
  ]);
  expect(files[4].oldPath).toBe('old name');
});

test('every line of a hunk has the numbers at which both files have it', () => {
  const file = fc.array(fc.constantFrom('a', 'b', '', '-- x', '++ y', '@@'), { maxLength: 30 });
  const text = (all: string[]) => all.map((line) => `${line}\n`).join('');
  fc.assert(
    fc.property(file, file, (before, after) => {
      const patch = createPatch('f', text(before), text(after), '', '', { context: 1 });
      for (const line of parseHunks(patch.split('\n').slice(4).join('\n')).flatMap((hunk) => hunk.lines)) {
        if (line.sign !== '+') expect(before[line.old - 1]).toBe(line.text);
        if (line.sign !== '-') expect(after[line.new - 1]).toBe(line.text);
      }
    }),
    { seed: 1 },
  );
});

test('changed words are marked in a line that was edited, and not in one that was replaced', () => {
  const [hunk] = parseHunks(
    '@@ -1,2 +1,2 @@\n-if (tries > 3) stop();\n-return total;\n+if (tries >= most) stop();\n+log("other");',
  );
  const marked = hunk.lines.map((line) => changedWords(line).map((range) => line.text.slice(...range)));
  expect(marked).toEqual([['3'], [], ['= most'], []]);
});

test("a file's text is read up to the limit, and a failure of git does not pass for a file without text", async () => {
  const top = scratch();
  const largest = 'x'.repeat(DIFF_LIMITS.fileBytes);
  writeFiles(top, { small: 'a\n\nb\n', empty: '', largest, larger: `${largest}x` });
  const git = initRepository(top);
  const textOf = (name) => blobText({ top }, git('rev-parse', name));

  expect(await textOf('HEAD:small')).toBe('a\n\nb');
  expect(await textOf('HEAD:empty')).toBe('');
  expect(await textOf('HEAD:largest')).toHaveLength(largest.length);
  expect(await textOf('HEAD:larger')).toBeNull();
  expect(await textOf('HEAD')).toBeNull();
  expect(await textOf('1'.repeat(40))).toBeNull();
  await expect(blobText({ top: scratch() }, git('rev-parse', 'HEAD:small'))).rejects.toThrow('not a git repository');
});
