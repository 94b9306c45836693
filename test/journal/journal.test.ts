import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JournalWriter, readJournal } from '../../src/journal/journal.ts';
import { scratch } from '../support/scratch.ts';

const journalWith = (text: string) => join(scratch({ journal: text }), 'journal');

test('a torn last line costs only itself', () => {
  const path = journalWith('{"v":1,"at":"2026-01-05T10:00:00Z","type":"paused","role":"QA01"}\n{"v":1,"at":"20');
  new JournalWriter(() => path).append([{ type: 'resumed', role: 'QA01' }]);
  expect(readJournal(path)).toMatchObject({ lines: [{ type: 'paused' }, { type: 'resumed' }], damaged: [2] });
});

test('a newer format is refused rather than misread', () => {
  expect(() => readJournal(journalWith('{"v":2,"at":"","type":"x"}\n'))).toThrow('from a newer agentteam');
});
