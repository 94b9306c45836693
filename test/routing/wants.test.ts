import { expect, test } from 'vitest';
import { awaitsPerson } from '../../src/board/unread.ts';
import { inReadingOrder } from '../../src/routing/batch.ts';
import { promptFor } from '../../src/routing/prompt.ts';
import { delivered, id, plan, planInput } from '../support/plan-input.ts';

const reply = (verdict: string) => `---\ntype: reply\nverdict: ${verdict}\n---\n# Report`;
const note = (about: string) => `---\ntype: note\nin_reply_to: ${id(about)}\n---\n# Note`;
const TASK = '001-PM01-to-DEV01';
const given = [delivered('DEV01', TASK)];

/** The prompt that a role gets now, with ids shortened, or else null. */
function promptOf(input, role: string) {
  const delivery = plan(input).deliveries.get(role);
  if (!delivery) return null;
  const entries = inReadingOrder(
    [delivery, ...delivery.with].map(({ entry }) => entry),
    input.history,
  );
  const prompt = promptFor({ entries, role, resuming: false, cwd: input.project.root, roleFile: null });
  return prompt.replace(/(ai_team\/tasks\/)?(TASK-)?20260105-/g, '').trim();
}

test.each([
  ['a task', {}, [], 'DEV01', 'agentteam reply 001 --verdict pass, fail, blocked or question'],
  [
    'a block',
    { '001-DEV01-to-PM01': reply('blocked') },
    given,
    'PM01',
    'unblock that task, then say so with agentteam reply 001-DEV01-to-PM01',
  ],
  ['a question', { '001-DEV01-to-PM01': reply('question') }, given, 'PM01', 'answer that question'],
  [
    'an answer',
    { '001-DEV01-to-PM01': reply('blocked'), '001-PM01-to-DEV01-2': note('001-DEV01-to-PM01') },
    given,
    'DEV01',
    'and go on. When the task is done, agentteam reply 001',
  ],
  ["the person's word", { '001-ADMIN-to-DEV01': note(TASK) }, given, 'DEV01', 'from the person and follow it first'],
  ['a result', { '001-DEV01-to-PM01': reply('fail') }, given, 'PM01', 'act on that result'],
])('the prompt for %s says what is wanted', (_, tickets, events, role, words) => {
  expect(promptOf(planInput({ tickets: { [TASK]: '# Build', ...tickets }, events }), role)).toContain(words);
});

test('what needs no action says that it waits, and goes with the next prompt', () => {
  const tickets = {
    [TASK]: '# Build',
    '001-DEV01-to-PM01': reply('pass'),
    '001-PM01-to-DEV01-2': note('001-DEV01-to-PM01'),
    '002-PM01-to-ALL': '# We use tabs',
  };
  const quiet = planInput({ tickets, events: given });
  expect([promptOf(quiet, 'DEV01'), promptOf(quiet, 'QA01')]).toEqual([null, null]);
  expect(plan(quiet).waiting.get(id('001-PM01-to-DEV01-2'))).toEqual({
    reason: 'next-prompt',
    detail: "needs no action, so it goes with DEV01's next prompt",
  });

  const busy = planInput({
    tickets: { ...tickets, '003-PM01-to-QA01': '# Test', '004-PM01-to-DEV01': '# More' },
    events: given,
  });
  expect(promptOf(busy, 'QA01')).toBe(
    'Read 002-PM01-to-ALL.md then 003-PM01-to-QA01.md and do it, then agentteam reply 003',
  );
  expect(promptOf(busy, 'DEV01')).toMatch(/^Read the output of agentteam batch \w{6} which is 3 tickets in order/);
  expect(plan(busy).waiting.get(id('002-PM01-to-ALL'))?.detail).toContain('DEV02');
});

test.each([
  ["the person's note to all", { '002-ADMIN-to-ALL': '# Stop' }, [], 'QA01'],
  ['an urgent note to all', { '002-PM01-to-ALL': '---\npriority: P0\n---\n# main is broken' }, [], 'QA01'],
  [
    'a note that the person released',
    { '002-PM01-to-ALL': '# Tabs' },
    [{ type: 'released', ticket: id('002-PM01-to-ALL') }],
    'QA01',
  ],
  [
    'word that no reply will come',
    { '001-SYSTEM-to-PM01': note(TASK) },
    [{ type: 'cancelled', tickets: [id(TASK)], by: 'ADMIN' }],
    'PM01',
  ],
  [
    "the person's answer to a report",
    {
      '002-ADMIN-to-QA01': '# Test',
      '002-QA01-to-ADMIN': reply('pass'),
      '002-ADMIN-to-QA01-2': note('002-QA01-to-ADMIN'),
    },
    [delivered('QA01', '002-ADMIN-to-QA01')],
    'QA01',
  ],
])('%s starts a turn', (_, tickets, events, role) => {
  const input = planInput({ tickets: { [TASK]: '# Build', ...tickets }, events: [...given, ...events] });
  expect(promptOf(input, role)).toContain(Object.keys(tickets).at(-1));
});

test('a question that the person has answered no longer waits for them', () => {
  const asked = { '001-ADMIN-to-PM01': '# Build', '001-PM01-to-ADMIN': reply('question') };
  const waits = [asked, { ...asked, '001-ADMIN-to-PM01-2': note('001-PM01-to-ADMIN') }].map((tickets) => {
    const input = planInput({ tickets });
    return awaitsPerson(input.history, input.entry('001-PM01-to-ADMIN'));
  });
  expect(waits).toEqual([true, false]);
});

test("replies that wait together come as one prompt, in order, unless they are for two of the role's own tasks", () => {
  const sent = (parents: string[]) => ({
    '001-ADMIN-to-PM01': '# One',
    '002-ADMIN-to-PM01': '# Two',
    '003-PM01-to-DEV01': `---\nparent: ${id(parents[0])}\n---\n# Build`,
    '004-PM01-to-QA01': `---\nparent: ${id(parents[1])}\n---\n# Test`,
    '004-QA01-to-PM01': reply('pass'),
    '003-DEV01-to-PM01': reply('pass'),
  });
  const events = [
    delivered('PM01', '001-ADMIN-to-PM01'),
    delivered('PM01', '002-ADMIN-to-PM01'),
    delivered('DEV01', '003-PM01-to-DEV01'),
    delivered('QA01', '004-PM01-to-QA01'),
  ];
  const promptWith = (...parents: string[]) => promptOf(planInput({ tickets: sent(parents), events }), 'PM01');
  expect(promptWith('001-ADMIN-to-PM01', '001-ADMIN-to-PM01')).toBe(
    'Read 004-QA01-to-PM01.md then 003-DEV01-to-PM01.md and act on those results',
  );
  expect(promptWith('001-ADMIN-to-PM01', '002-ADMIN-to-PM01')).toMatch(/^Read 004-QA01-to-PM01.md and act/);
});
