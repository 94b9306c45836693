import { expect, test } from 'vitest';
import { delivered, id, plan, planInput } from '../support/plan-input.ts';

const config = 'roles: { PM01: {}, DEV: { pool: 3 } }';
const [A, B, C, D] = [1, 2, 3, 4].map((seq) => `00${seq}-PM01-to-DEV`);
const tasks = (...ids: string[]) => Object.fromEntries(ids.map((short) => [short, '# Work']));
const note = '---\ntype: note\n---\n# News';

test.each([
  ['one task goes to the first', tasks(A), 'idle', 'stopped', [], []],
  ['one task waits for the first to start', tasks(A), 'starting', 'stopped', [], []],
  ['each task that would wait starts one', tasks(A, B), 'idle', 'stopped', [], ['DEV02']],
  ['no more start than there are', tasks(A, B, C, D), 'working', 'stopped', [], ['DEV02', 'DEV03']],
  ['one that is starting counts', tasks(A, B), 'idle', 'starting', [], []],
  ['a usage limit would stop the others too', tasks(A, B), 'limited', 'stopped', [], []],
  ['a paused one stays stopped', tasks(A, B), 'idle', 'stopped', [{ type: 'paused', role: 'DEV02' }], ['DEV03']],
  ['a task in hand starts its holder', tasks(A), 'idle', 'stopped', [delivered('DEV03', A)], ['DEV03']],
  ['a task that is held starts nobody', { [A]: '# A', [B]: '---\ndepends_on: 001\n---' }, 'idle', 'stopped', [], []],
  ['a note to all starts nobody', { '001-ADMIN-to-ALL': note }, 'working', 'stopped', [], []],
  ['a note to one starts it', { '001-ADMIN-to-DEV03': note }, 'idle', 'stopped', [], ['DEV03']],
])('%s', (_, tickets, first, second, events, starts) => {
  const roles = { DEV01: { state: first }, DEV02: { state: second }, DEV03: { state: 'stopped' } };
  expect(plan(planInput({ config, tickets, roles, events })).starts).toEqual(starts);
});

test('a task says which role it waits for', () => {
  const roles = { DEV02: { state: 'starting' }, DEV03: { state: 'stopped' } };
  const { waiting } = plan(planInput({ config, tickets: tasks(A, B), roles }));
  expect(waiting.get(id(B))).toEqual({ reason: 'starting', detail: 'DEV02 is starting' });
});
