import { expect, test } from 'vitest';
import { findTicket } from '../../src/board/lookup.ts';
import { delivered, id, planInput } from '../support/plan-input.ts';

const TASK = '001-PM01-to-DEV01';
const REPLY = '001-DEV01-to-PM01';

test.each([
  ['---\nverdict: pass\n---', 'done', 'pass'],
  ['---\nverdict: fail\n---\n## Status: Completed', 'failed', 'fail'],
  ['---\nverdict: question\n---', 'blocked', 'question'],
  ['**Status:** DEV_DONE', 'done', 'pass'],
  ['## Status: Pending\n## Status: needs_fix', 'failed', 'fail'],
  ['## Status: In progress', 'active', null],
  ['```\n## Status: Failed\n```', 'done', null],
  ['## Status: Marinating', 'done', null],
])('the reply %j leaves its task %s', (reply, state, verdict) => {
  const { entry } = planInput({ tickets: { [TASK]: '**Status:** Pending', [REPLY]: reply } });
  expect(entry(REPLY)).toMatchObject({ kind: 'reply', replyTo: { id: id(TASK) } });
  expect(entry(TASK)).toMatchObject({ state, verdict });
});

test('a task is open until it is delivered', () => {
  expect(planInput({ tickets: { [TASK]: '# A' } }).entry(TASK).state).toBe('open');
  expect(planInput({ tickets: { [TASK]: '# A' }, events: [delivered('DEV01', TASK)] }).entry(TASK).state).toBe(
    'active',
  );
});

test('an answer to a question puts the task back in hand', () => {
  const answer = `---\ntype: note\nin_reply_to: ${id(REPLY)}\n---`;
  const { entry } = planInput({
    tickets: { [TASK]: '# A', [REPLY]: '---\nverdict: question\n---', [`${TASK}-2`]: answer },
  });
  expect(entry(TASK)).toMatchObject({ state: 'active', verdict: null });
  expect(entry(`${TASK}-2`).thread).toBe(id(TASK));
});

test('a reply from the wrong role is a note, and closes nothing', () => {
  const reply = `---\ntype: reply\nin_reply_to: ${id(TASK)}\nverdict: pass\n---`;
  const { entry } = planInput({ tickets: { [TASK]: '# A', '001-QA01-to-PM01': reply } });
  expect([entry(TASK).state, entry('001-QA01-to-PM01').kind]).toEqual(['open', 'note']);
});

test('tasks that name each other as parent still form one thread', () => {
  const { board } = planInput({
    tickets: { [TASK]: '---\nparent: "002"\n---', '002-PM01-to-QA01': '---\nparent: "001"\n---' },
  });
  expect(new Set([...board.values()].map(({ thread }) => thread)).size).toBe(1);
});

test('a ticket is found by id, file name, path or number', () => {
  const { board } = planInput({ tickets: { [TASK]: '# A', [REPLY]: '# B' } });
  for (const reference of [id(TASK), `${id(TASK)}.md`, `old/place/${id(TASK)}.md`, '001', '1', '20260105-001']) {
    expect(findTicket(board, reference)?.id).toBe(id(TASK));
  }
  expect(findTicket(board, '20260106-001')).toBeUndefined();
});
