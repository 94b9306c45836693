import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { FEATURES } from '../../src/features/all.ts';
import { snapshotOf } from '../../src/team/status.ts';
import { TREE } from '../../src/tui/layout.ts';
import { renderMarkdown } from '../../src/tui/markdown.ts';
import { Regions } from '../../src/tui/screen/region.ts';
import { treeRows } from '../../src/tui/tree/rows.ts';
import { INITIAL_TREE } from '../../src/tui/tree/state.ts';
import { drawTree, treeProps } from '../../src/tui/tree/tree.tsx';
import { delivered, id, plan, planInput } from '../support/plan-input.ts';

const NOON = new Date(2026, 0, 5, 12);

function snapshotFor(given) {
  const snapshot = snapshotOf({ ...given, ...plan(given) }, FEATURES);
  return { ...snapshot, tickets: snapshot.tickets.map((ticket) => ({ ...ticket, created: NOON.toISOString() })) };
}

function draw(snapshot, tree = {}, focus = 'PM01') {
  const state = { snapshot, tree: { ...INITIAL_TREE, ...tree }, focus, now: NOON.getTime() + 240_000 };
  const rows = drawTree(new Regions(), treeProps(state, { width: 40, height: 5 }));
  const lines = rows.map((row) => row.map(([text]) => text).join(''));
  return lines.join('\n').trimEnd().split('\n');
}

test('a line that only moved is not drawn again', () => {
  const regions = new Regions();
  const drawn = (...texts: string[]) => {
    const lines = texts.map((text) => ({ key: text, row: text, lead: ' ', text, tone: 'plain' as const }));
    return drawTree(regions, { width: 20, height: 3, lines, footer: 'keys', empty: 'None' });
  };
  const [before, after] = [drawn('one', 'two'), drawn('two', 'three')];
  expect(after.map(([[text]]) => text.trim())).toEqual(['two', 'three', 'keys']);
  expect(after[0]).toBe(before[1]);
});

test('the tree shows threads, states, ages and why a ticket waits', () => {
  const parent = `parent: ${id('001-ADMIN-to-PM01')}`;
  const given = planInput({
    tickets: {
      '001-ADMIN-to-PM01': '# Throttle logins',
      '002-PM01-to-DEV01': `---\n${parent}\n---\n# Add the limiter`,
      '003-PM01-to-QA01': `---\n${parent}\ndepends_on: "002"\n---\n# Verify`,
      '004-PM01-to-ADMIN': '# Choose a limit',
    },
    events: [delivered('PM01', '001-ADMIN-to-PM01'), delivered('DEV01', '002-PM01-to-DEV01')],
  });
  expect(draw(snapshotFor(given))).toEqual([
    ' ◆ 004 Choose a limit           you  4m',
    '▾● 001 Throttle logins         PM01  4m',
    ' ├ ● 002 Add the limiter      DEV01  4m',
    ' └ ○ 003 Verify                QA01  4m',
    '     waits for 002',
  ]);
});

test("a request shows its run's steps, its round and its tokens", () => {
  const snapshot = snapshotFor(planInput({ tickets: { '001-ADMIN-to-SYSTEM': '# Ship' } }));
  const ticket = id('001-ADMIN-to-SYSTEM');
  const steps = Object.entries({ plan: 'done', design: 'skipped', build: 'running', verify: 'to-come' });
  snapshot.status.changes[0].since = NOON.getTime();
  snapshot.status.runs = [{ ticket, round: 2, steps: steps.map(([id, state]) => ({ id, state })) }];
  snapshot.status.usage.changes[ticket] = { tokens: { total: 41_200, partial: true } };

  expect(draw(snapshot)).toEqual([
    ' ○ Ship                  41k+ queued 4m',
    '   ✓plan –design ●build ○verify round 2',
  ]);
});

test('a ticket for no role has one row, and a copied ticket is as old as its name', () => {
  const snapshot = snapshotFor(planInput({ tickets: { '001-PM01-to-DVE01': '# Lost' } }));
  snapshot.tickets[0].date = '20260101';
  expect(draw(snapshot)).toEqual([
    ' ○ 001 Lost                   DVE01  3d',
    '   there is no role DVE01. Did you mean',
    '   DEV01?',
  ]);
});

test.each([
  ['dev', '001 002'],
  ['role:qa', '001 003'],
  ['state:failed', '001 003'],
  ['限流 DEV-01', '001 002'],
  ['text:dve', 'TASK-20260105-004-PM01-to-DVE01 .md'],
  ['logins failed', ''],
])('the filter %j keeps %j', (filter, kept) => {
  const parent = `---\nparent: ${id('001-ADMIN-to-PM01')}\n---\n`;
  const tickets = {
    '001-ADMIN-to-PM01': '# Throttle logins',
    '002-PM01-to-DEV01': `${parent}# 限流`,
    '003-PM01-to-QA01': `${parent}# Verify\n## Status: Failed`,
    '004-PM01-to-DVE01 ': '# Misnamed',
  };
  const tree = { ...INITIAL_TREE, filter, folded: new Set([id('001-ADMIN-to-PM01')]) };
  const rows = treeRows(snapshotFor(planInput({ tickets })), tree);
  expect(rows.map(({ ticket, label }) => ticket?.seq ?? label).join(' ')).toBe(kept);
});

test('of 10,000 tickets, each below the last, only the rows around the selection are drawn', () => {
  const snapshot = snapshotFor(planInput({ tickets: { '001-PM01-to-DEV01': '# Deep' } }));
  const [ticket] = snapshot.tickets;
  snapshot.tickets = Array.from({ length: 10_000 }, (_, n) => ({ ...ticket, id: `${n}`, seq: n, parent: `${n - 1}` }));
  const state = { snapshot, tree: { ...INITIAL_TREE, selected: '5000' }, focus: TREE, now: 0 };

  const { lines } = treeProps(state, { width: 40, height: 5 });
  expect(lines.map(({ text }) => text)).toEqual(['4998 Deep', '4999 Deep', '5000 Deep', '5001 Deep']);
  expect(lines.filter(({ lead }) => lead.length > 12)).toEqual([]);
  const afterArchiving = { ...state, tree: { ...state.tree, selected: 'gone', index: 7 } };
  expect(treeProps(afterArchiving, { width: 40, height: 5 }).lines.find((line) => line.selected).text).toBe('7 Deep');
});

test('Markdown is rendered, and its control characters are not obeyed', () => {
  const lines = renderMarkdown(
    '# Plan\n\n- [x] one **two** three four\n\n| a | b |\n|-|-|\n| 限流 | c |\n\n\x1b[2J',
    18,
  );
  expect(lines.map(stripVTControlCharacters)).toEqual([
    'Plan',
    '',
    '[x] one two three',
    '    four',
    '',
    'a     b',
    '限流  c',
    '',
    '␛[2J',
  ]);
});

test('changes that the lead started in one turn each have a row, as does a task that it sent beside them', () => {
  const [first, second, task] = ['001-PM01-to-SYSTEM', '002-PM01-to-SYSTEM', '003-PM01-to-QA01'];
  const given = planInput({
    tickets: { [first]: '# Cart', [second]: '# Coupon', [task]: '# Audit' },
    events: [second, task].map((name) => ({ type: 'seen', ticket: id(name), beside: id(first) })),
  });
  expect(given.entry(second).thread).toBe(id(first));
  const rows = treeRows(snapshotFor(given), INITIAL_TREE);
  expect(rows.map(({ branch, ticket }) => branch + ticket.title)).toEqual(['Cart', 'Coupon', 'Audit']);
});
