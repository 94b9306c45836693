import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JournalSearch } from '../../src/journal/search.ts';
import { scratch } from '../support/scratch.ts';

const line = (ticket: string) => `${JSON.stringify({ v: 1, at: '2026-01-05T10:00:00Z', type: 'seen', ticket })}\n`;

test('a search finds whole ids, reads each line once, and starts again for other ids or another journal', () => {
  const path = join(scratch(), 'journal.jsonl');
  const search = new JournalSearch();
  const find = (...ids: string[]) => search.linesNaming(path, ids);
  expect(find('A')).toEqual([]);

  writeFileSync(path, [line('A'), line('A-2').repeat(5000), 'torn "A"\n', line('登录 (1).+')].join(''));
  const [first, ...others] = find('A');
  expect([first, others]).toMatchObject([{ ticket: 'A' }, []]);
  expect(find('登录 (1).+', 'A')).toMatchObject([{ ticket: 'A' }, { ticket: '登录 (1).+' }]);

  appendFileSync(path, line('A'));
  expect(find('A')).toHaveLength(2);
  expect(find('A')[0]).toBe(first);

  writeFileSync(path, line('B'));
  expect(find('A')).toEqual([]);
});
