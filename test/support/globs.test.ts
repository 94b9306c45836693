import fc from 'fast-check';
import { expect, test } from 'vitest';
import { covers, mayOverlap } from '../../src/support/globs.ts';

test.each([
  ['src/auth/**', 'src/auth/login.ts', true],
  ['./src/', 'src/a.ts', true],
  ['src/**/*.ts', '**/login.*', true],
  ['{src/a,lib}/**', 'lib/b.ts', true],
  ['app/[id]/page.tsx', 'app/[id]/page.tsx', true],
  ['site.com', 'site.com/index.html', true],
  ['src/auth/**', 'src/author/**', false],
  ['src/a.ts', 'src/b.ts', false],
  ['src/*.ts', 'src/*.css', false],
  ['**/*.md', 'src/a.ts', false],
])('%s and %s overlap: %s', (a, b, expected) => {
  expect([mayOverlap(a, b), mayOverlap(b, a)]).toEqual([expected, expected]);
});

test('two globs that cover one file always overlap', () => {
  const folder = fc.constantFrom('a', 'b', '*', '**', '{a,b}', '{a/b,b}');
  const last = fc.constantFrom('a', 'x.ts', 'y.md', '*.ts', 'x.*', '*', '**', '*.{ts,md}');
  const glob = fc.tuple(fc.array(folder, { maxLength: 2 }), last).map((parts) => parts.flat().join('/'));
  const paths = ['', 'a/', 'b/', 'a/a/', 'a/b/', 'b/a/', 'a/b/a/'].flatMap((at) => [`${at}x.ts`, `${at}y.md`]);
  const sound = (a, b) => mayOverlap(a, b) || !paths.some((path) => covers([a], path) && covers([b], path));
  fc.assert(fc.property(glob, glob, sound), { seed: 7, numRuns: 400 });
});

test('owns takes folders, dot files and exceptions, and nothing outside the project', () => {
  const owns = ['src', '*.json', '!src/generated'];
  const paths = ['src/.env', 'package.json', 'src/generated/a.ts', 'srcs/a.ts', '../src/a.ts'];
  expect(paths.filter((path) => covers(owns, path))).toEqual(['src/.env', 'package.json']);
  expect(covers([], 'a.ts')).toBe(false);
});
