import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { expect, test } from 'vitest';
import { Backlog, backlogHeight } from '../../../src/tui/backlog/backlog.tsx';

const backlog = {
  file: 'feature_list.json',
  total: 4,
  passed: 2,
  failed: 1,
  error: null,
  run: { ending: null },
  items: [
    { id: 'F3', title: 'Pay by card, or in any other way', state: 'running', reason: null, tries: 2 },
    { id: 'F2', title: 'Log out', state: 'failed', reason: 'The step test failed.', tries: 2 },
    { id: 'F1', title: 'Log in', state: 'passed', reason: null, tries: 1 },
  ],
};

const rowsOf = (shown, available: number) =>
  stripVTControlCharacters(
    render(<Backlog width={26} height={backlogHeight(shown, available)} backlog={shown} />).lastFrame(),
  ).split('\n');

test('the backlog takes a third of the tile at most, and shows what matters first', () => {
  expect(rowsOf(backlog, 15)).toEqual([
    ' Backlog · running ───────',
    ' ██████████▒▒▒▒▒░░░░░ 2/4',
    ' ● F3 (try 2) Pay by card…',
    ' ✗ F2 Log out',
    '     The step test failed.',
  ]);
  expect([backlogHeight(backlog, 8), backlogHeight(null, 40)]).toEqual([0, 0]);
});

test('a broken list shows its fault', () => {
  const broken = { ...backlog, run: null, items: [], error: 'list.json, line 3: a comma is missing before this.' };
  expect(rowsOf(broken, 30).join(' ')).toMatch(/Backlog.*line 3: a.*comma is missing/);
});
