import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { preexistingTickets } from '../../src/board/preexisting-tickets.ts';
import { localDate } from '../../src/support/time.ts';
import { moveToArchive } from '../../src/tickets/archive.ts';
import { TicketFolder } from '../../src/tickets/folder.ts';
import { workspacesIn } from '../../src/tickets/workspace.ts';
import { writeAnswer, writeTicket } from '../../src/tickets/write.ts';
import { front, read, TEAM } from './workspace.ts';

const TASK = '@001-PM01-to-DEV01';
const today = localDate(Date.now());

test.each([
  ['ai_team', ['tasks'], ['tasks/archive/20260105', 'tasks/archive']],
  ['docs/agents', ['tasks', 'reports', 'issues', 'reviews'], ['log', 'log/tasks/old', 'tasks/_archive/2026-01']],
  ['Docs/Agents', ['Tasks', 'Reports'], ['Log']],
  ['fcop', ['tasks', 'reports', 'issues', 'reviews'], ['log/reports', 'tasks/_archive']],
  [
    'fcop',
    ['_lifecycle/inbox', '_lifecycle/active', '_lifecycle/review'],
    ['_lifecycle/done', '_lifecycle/archive', 'history/2026-01-05/thread'],
  ],
])('%s is found, with %j live and %j closed', (folder, live, closed) => {
  const files = [...live, ...closed].map((inner, index) => [`${inner}/@${index + 1}-PM01-to-DEV01.md`, '# A']);
  const { root, entries, misses } = read(Object.fromEntries(files), TEAM, folder);

  expect(workspacesIn(root)).toMatchObject([{ root: join(root, folder) }]);
  const archived = entries.map(({ ticket }) => [ticket.seq, ticket.archived]).sort();
  expect(archived).toEqual(files.map((_, index) => [String(index + 1), index >= live.length]));
  expect(misses).toEqual([]);
});

test.each([
  ['ai_team', 'tasks', {}, 'tasks/TASK', `tasks/archive/${today}`],
  ['docs/agents', 'tasks', { 'reports/@009-QA01-to-PM01.md': '# A' }, 'reports/TASK', `log/${today}`],
  ['docs/agents', 'tasks', { 'REPORT-20260105-009-QA01-to-PM01.md': '# A' }, 'tasks/REPORT', `log/${today}`],
  ['fcop', 'tasks', { 'tasks/_archive/README.md': '# A' }, 'reports/REPORT', `tasks/_archive/${today}`],
  ['fcop', '_lifecycle/inbox', {}, 'reports/REPORT', '_lifecycle/archive'],
])('in %s/%s with %j, we answer as %s and archive to %s', (folder, tasks, others, reply, archive) => {
  const { workspace, entry, again } = read({ [`${tasks}/${TASK}.md`]: '# A', ...others }, TEAM, folder);
  const inside = (path: string) => relative(workspace.root, path);
  const draft = { from: 'DEV01', to: 'PM01', fields: { type: 'reply', verdict: 'fail' }, body: '# B' };

  expect(inside(writeAnswer(workspace, entry(TASK).ticket, draft).path)).toBe(`${reply}-20260105-001-DEV01-to-PM01.md`);
  const sent = writeTicket(workspace, { ...draft, fields: { type: 'task' } });
  expect(inside(sent.path)).toBe(`${tasks}/TASK-${today}-001-DEV01-to-PM01.md`);
  const task = again().entry(TASK);
  expect(inside(moveToArchive(workspace, [task.ticket, task.replies[0].ticket]))).toBe(archive);
  expect(again().entry(TASK)).toMatchObject({ state: 'failed', ticket: { archived: true } });
});

test('a number is fresh even against the archive, and a further message replaces nothing', () => {
  const { workspace, entry } = read({
    [`tasks/archive/${today}/TASK-${today}-999-PM01-to-QA01.md`]: '# Old',
    [`${TASK}.md`]: '# A',
  });
  const draft = { from: 'DEV01', to: 'PM01', fields: { type: 'reply' } };
  expect(writeTicket(workspace, { ...draft, fields: {}, body: '' }).id).toBe(`TASK-${today}-1000-DEV01-to-PM01`);

  const written = ['one', 'two', 'three'].map((body) => writeAnswer(workspace, entry(TASK).ticket, { ...draft, body }));
  expect(written.map(({ id }) => id.split('-to-')[1])).toEqual(['PM01', 'PM01-2', 'PM01-3']);
  expect(readFileSync(written[0].path, 'utf8')).toBe('---\ntype: reply\n---\none\n');
});

test('one name in two folders is one ticket, and the closed copy wins', () => {
  const copies = (live: string) => read({ [`${TASK}.md`]: live, [`tasks/archive/${TASK}.md`]: '# Closed' }).entries;
  expect(copies('# Closed')).toMatchObject([{ state: 'done', ticket: { archived: true, warnings: [] } }]);
  expect(copies('# Live')).toMatchObject([
    { ticket: { title: 'Closed', warnings: [expect.stringContaining('a copy that differs')] } },
  ]);
});

test('a folder that is kept open follows new, rewritten, moved and removed files', () => {
  const { workspace, entry } = read({ [`${TASK}.md`]: '# First', '@002-PM01-to-QA01.md': '' });
  const { path, id } = entry(TASK).ticket;
  const folder = new TicketFolder(workspace);
  const seen = () => folder.scan(TEAM).tickets.map(({ title, archived }) => `${title}${archived ? ' (closed)' : ''}`);
  expect(seen()).toEqual(['First']);
  expect(folder.scan(TEAM)).toBe(folder.scan(TEAM));

  writeFileSync(path, '# Rewritten');
  writeFileSync(join(workspace.tasks, 'TASK-20260105-002-PM01-to-QA01.md'), '# No longer empty');
  expect(seen()).toEqual(['Rewritten', 'No longer empty']);
  mkdirSync(workspace.archive);
  renameSync(path, join(workspace.archive, `${id}.md`));
  rmSync(join(workspace.tasks, 'TASK-20260105-002-PM01-to-QA01.md'));
  expect(seen()).toEqual(['Rewritten (closed)']);
});

test('taking stock counts old mail as delivered, and holds the open tasks from before today', () => {
  const records = read({
    [`${TASK}.md`]: '# Deploy to production',
    '@002-PM01-to-QA01.md': '# Answered',
    '@002-QA01-to-PM01.md': front('type: reply'),
    '@003-PM01-to-ALL.md': '# A note',
    '@004-PM01-to-DVE01.md': '# Misnamed',
    [`TASK-${today}-001-PM01-to-DEV01.md`]: '# Today',
  });
  const { delivered, held } = preexistingTickets(records, Date.now());
  const short = (ids: string[]) => ids.map((id) => id.replace('TASK-20260105-', '')).sort();
  expect(short(delivered.map(({ id }) => id))).toEqual(['002-QA01-to-PM01', '003-PM01-to-ALL']);
  expect(short(held)).toEqual(['001-PM01-to-DEV01', '004-PM01-to-DEV01', '004-PM01-to-DVE01']);
});
