import { expect, test } from 'vitest';
import { anchorOf, commentsAsText, placeOf } from '../../../src/api/review.ts';
import { highlight } from '../../../src/features/review/highlight.ts';
import { parseHunks } from '../../../src/git/hunks.ts';

const linesOf = (hunk: string) => parseHunks(hunk)[0].lines;

test('a comment follows its line when the file changes, and has no line once that is gone', () => {
  const before = linesOf('@@ -1,1 +1,3 @@\n }\n+call();\n+}');
  const comment = { id: '1', path: 'a.js', text: 'Why?', ...placeOf(before.slice(1)) };
  expect(comment.lines).toBe('2-3');

  const after = linesOf('@@ -1,1 +1,4 @@\n }\n+first();\n+call();\n+}');
  expect(anchorOf(comment, after)).toBe(after[3]);
  expect(anchorOf(comment, linesOf('@@ -1,1 +1,1 @@\n-}\n+other();'))).toBeUndefined();
});

test('quoted code cannot end its own quotation, and places come in the order of the file', () => {
  const on = (line: number, code: string) => ({
    id: code,
    path: 'README.md',
    text: 'No.',
    ...placeOf(linesOf(`@@ -${line},1 +${line},0 @@\n-${code}`)),
  });
  expect(commentsAsText([on(10, '```'), on(9, 'plain')])).toContain(
    '### README.md:9 (removed)\n\n```diff\n-plain\n```\n\nNo.\n\n### README.md:10 (removed)\n\n````diff\n-```\n````',
  );
});

test('comments on lines alone begin with a line that can be the subject of a commit', () => {
  const on = (path: string) => ({ id: path, path, text: 'No.', lines: '', quote: [] });
  expect(commentsAsText([on('a.js'), on('a.js')])).toMatch(/^Address the review of a\.js\n\n/);
  expect(commentsAsText([on('a.js'), on('b.js')])).toMatch(/^Address the review of 2 files\n\n/);
});

test('syntax is told by column on each line, through entities and comments of several lines', () => {
  const source = 'if (a < "b&c") /* one\ntwo */ return 1;';
  const shown = highlight(source, 'src/a.ts').map((ranges, index) =>
    ranges.map(([from, to, syntax]) => `${syntax} ${source.split('\n')[index].slice(from, to)}`),
  );
  expect(shown).toEqual([
    ['keyword if', 'string "b&c"', 'comment /* one'],
    ['comment two */', 'keyword return', 'number 1'],
  ]);
  expect(highlight(source, 'notes.txt')).toEqual([]);
});
