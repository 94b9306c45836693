import { utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { buildBoard } from '../../src/board/board.ts';
import { FEATURES } from '../../src/features/all.ts';
import { delivered, id, plan, planInput } from '../support/plan-input.ts';
import { front, read, TEAM } from '../tickets/workspace.ts';

const TASK = '@001-PM01-to-DEV01';
const MIRROR = '@001-DEV01-to-PM01';
const seqOf = (entry) => entry?.ticket.seq ?? null;

describe('task or reply', () => {
  const kinds = ({ entry }) => [TASK, MIRROR].map((name) => entry(name).kind);

  test.each([
    ['type', front('type: report'), '# A', ['reply', 'task']],
    ['kind', front('kind: reply'), front('kind: task'), ['reply', 'task']],
    [
      'the stated time',
      front('created_at: 2026-01-05 10:00'),
      front('created_at: 2026-01-05 09:00'),
      ['reply', 'task'],
    ],
    ['the lead, last of all', '# A', '# B', ['task', 'reply']],
  ])('%s decides', (_, fromLead, toLead, expected) => {
    expect(kinds(read({ [`${MIRROR}.md`]: toLead, [`${TASK}.md`]: fromLead }))).toEqual(expected);
  });

  test('the prefix and the folder decide, unless the type does', () => {
    const report = 'REPORT-20260105-001-PM01-to-DEV01';
    expect(read({ [`${report}.md`]: '# A', [`${MIRROR}.md`]: '# B' }).entry(report).kind).toBe('reply');
    expect(kinds(read({ [`reports/${TASK}.md`]: '# A', [`${MIRROR}.md`]: '# B' }))).toEqual(['reply', 'task']);
    expect(read({ [`reports/${TASK}.md`]: front('type: task') }).entry(TASK).kind).toBe('task');
  });

  test("the file's time outranks the lead, and the journal outranks both", () => {
    const { entry, again } = read({ [`${TASK}.md`]: '# A', [`${MIRROR}.md`]: '# B' });
    utimesSync(entry(MIRROR).ticket.path, 1e9, 1e9);
    expect(kinds(again())).toEqual(['reply', 'task']);
    const journalled = planInput({ tickets: { '001-DEV01-to-PM01': '# B', '001-PM01-to-DEV01': '# A' } });
    expect(journalled.entry('001-PM01-to-DEV01').kind).toBe('reply');
  });
});

describe("a reply's task", () => {
  const TASKS = { [`${TASK}.md`]: '# Mirror', '@002-PM01-to-DEV01.md': '# Meant', '@003-PM01-to-QA01.md': '# Other' };
  const REPORT = 'REPORT-20260105-001-DEV01-to-PM01';
  const answered = (fields: string) => seqOf(read({ ...TASKS, [`${REPORT}.md`]: front(fields) }).entry(REPORT).replyTo);
  const KEYS = 'in_reply_to subject_ref source_task_id ref_task related_task task_ref task parent task_id';

  test.each([...KEYS.split(' '), 'references', 'related'])('%s outranks the mirror', (key) => {
    expect(answered(`${key}: @002`)).toBe('002');
  });

  test.each([
    ['task: @002-PM01-to-DEV01', '002'],
    ['task: @002-PM-to-DEV.md', '002'],
    ['task: docs/agents/moved/@002-PM01-to-DEV01.md', '002'],
    ['task: docs\\agents\\tasks\\@002-PM01-to-DEV01.md', '002'],
    ['task: "20260105-002"', '002'],
    ['task: TASK-002', '002'],
    ['In-Reply-To: 002', '002'],
    ['references: [@003, docs/plan.md, @002]', '002'],
    ['references: [@001]\nref_task: @002', '002'],
    [`task_id: ${REPORT}\nreferences: [@002]`, '002'],
    ['task: @003-PM01-to-QA01', '001'],
    ['task: @404', '001'],
  ])('%j answers %s', (fields, seq) => {
    expect(answered(fields)).toBe(seq);
  });

  test('the same number on another day counts only if it is unique', () => {
    const late = 'REPORT-20260107-001-DEV01-to-PM01';
    const files = { [`${TASK}.md`]: '# A', [`${late}.md`]: '# B' };
    expect(read(files).entry(TASK).state).toBe('done');
    const { entry } = read({ ...files, 'TASK-20260106-001-PM01-to-DEV01.md': '# C' });
    expect([entry(late).kind, entry(TASK).state]).toEqual(['note', 'open']);
  });

  test('a TASK of another day is a reply only if something marks it as one', () => {
    const late = 'TASK-20260106-001-DEV01-to-PM01';
    expect(read({ [`${TASK}.md`]: '# A', [`reports/${late}.md`]: '# B' }).entry(TASK).state).toBe('done');
    expect(read({ [`${TASK}.md`]: '# A', [`${late}.md`]: front('ref_task: @001') }).entry(TASK).state).toBe('open');
  });

  test('a reassigned task hands on its parent, children and dependants, and a late reply to it is a note', () => {
    const { entry, again } = read({
      '@000-ADMIN-to-PM01.md': '# Request',
      [`${TASK}.md`]: front('parent: @000'),
      '@002-DEV01-to-QA01.md': front('parent: @001'),
      '@003-PM01-to-QA01.md': front('depends_on: @001'),
      '@004-PM01-to-DEV02.md': front('supersedes: @001-PM01-to-DEV01'),
      [`${MIRROR}.md`]: front('type: reply\nverdict: pass'),
    });
    utimesSync(entry('@004-PM01-to-DEV02').ticket.path, 1e9, 1e9);
    const after = again().entry;
    expect([after(TASK).state, after(MIRROR).kind]).toEqual(['superseded', 'note']);
    expect(seqOf(after('@004-PM01-to-DEV02').parent)).toBe('000');
    expect(seqOf(after('@002-DEV01-to-QA01').parent)).toBe('004');
    expect(after('@003-PM01-to-QA01').dependencies.map(seqOf)).toEqual(['004']);
  });
});

describe('parents', () => {
  const ROOT = '001-ADMIN-to-PM01';

  test.each([
    ['002-PM01-to-DEV01', 'parent: @001', false],
    ['002-PM01-to-DEV01', 'parent_task: @001-ADMIN-to-PM01.md', false],
    ['002-PM01-to-DEV01', 'thread_key: logins', true],
    ['001-PM01-to-DEV01', 'priority: P1', true],
  ])('%s with %j is below the request', (child, fields, inferred) => {
    const { entry } = planInput({ tickets: { [ROOT]: front('thread_key: logins'), [child]: front(fields) } });
    expect(entry(child)).toMatchObject({ parent: { id: id(ROOT) }, thread: id(ROOT), inferred });
  });

  test('a stated parent outranks the cause, which outranks the thread key', () => {
    const [stated, caused] = ['003-PM01-to-DEV01', '004-PM01-to-QA01'];
    const { entry } = planInput({
      tickets: {
        [ROOT]: front('thread_key: logins'),
        '002-ADMIN-to-PM01': '# Another',
        [stated]: front('parent: @001'),
        [caused]: front('thread_key: logins'),
      },
      events: [stated, caused].map((task) => ({ type: 'seen', ticket: id(task), parent: id('002-ADMIN-to-PM01') })),
    });
    expect([stated, caused].map((task) => seqOf(entry(task).parent))).toEqual(['001', '002']);
  });

  test('a later fold sees new causes and deliveries, and leaves the earlier board as it was', () => {
    const { listing, history, entry } = read({ '@001-ADMIN-to-PM01.md': '# A', '@002-PM01-to-DEV01.md': '# B' });
    const fold = (event) => {
      history.apply({ v: 1, at: new Date().toISOString(), ...event });
      return buildBoard({ features: FEATURES, tickets: listing.tickets, history, roles: TEAM }).get(
        id('002-PM01-to-DEV01'),
      );
    };
    expect(fold({ type: 'seen', ticket: id(ROOT) }).parent).toBeNull();
    expect(fold({ type: 'seen', ticket: id('002-PM01-to-DEV01'), parent: id(ROOT) }).parent.state).toBe('open');
    expect(fold(delivered('PM01', ROOT)).parent.state).toBe('active');
    expect(entry('@001-ADMIN-to-PM01')).toMatchObject({ state: 'open', children: [] });
  });
});

describe('dependencies', () => {
  const [FIRST, SECOND] = ['106-PM01-to-DEV01', '107-PM01-to-QA01'];
  const waitOf = (tickets) => plan(planInput({ tickets })).waiting.get(id(SECOND))?.detail;

  test.each([
    front('depends_on: [@106-PM01-to-DEV01]'),
    front('blocked_by: TASK-106'),
    front('depends_on: 106'),
    front('depends_on: the limiter (TASK-106), once merged'),
    '# Verify\nThis depends on TASK-20260105-106.',
    '# Verify\n**Depends on:** `TASK-20260105-106`',
    '# 验证\n本任务依赖于 TASK-20260105-106完成',
  ])('%j waits until its dependency is done', (text) => {
    const tickets = { [FIRST]: '# Build', [SECOND]: text };
    expect(waitOf(tickets)).toBe('waits for 106');
    expect(waitOf({ ...tickets, '106-DEV01-to-PM01': front('verdict: pass') })).toBeUndefined();
  });

  test.each([
    [front('depends_on: none (TASK-106 is separate)'), 0],
    [front('depends_on: []'), 0],
    ['```\ndepends on TASK-20260105-106\n```', 0],
    ['It no longer depends on TASK-20260105-106', 0],
    ['TASK-20260105-108 depends on TASK-20260105-106', 0],
    [front('depends_on: TASK-404'), 1],
    [front('blocked_by: the new staging server'), 1],
  ])('%j holds nothing, with %i warnings', (text, warnings) => {
    const { entry } = planInput({ tickets: { [FIRST]: '# Build', [SECOND]: text } });
    expect([entry(SECOND).dependencies.length, entry(SECOND).warnings.length]).toEqual([0, warnings]);
  });

  test.each([
    ['**Status:** Failed', 'waits for 106, which is failed'],
    ['**Status:** Cancelled', 'waits for 106, which is cancelled'],
    [front('depends_on: 107'), 'waits for 106, which waits for it in turn (a cycle)'],
  ])('a dependency on %j says that it will never be met', (text, detail) => {
    expect(waitOf({ [FIRST]: text, [SECOND]: front('depends_on: 106') })).toBe(detail);
  });
});
