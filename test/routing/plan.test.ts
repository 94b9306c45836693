import { expect, test } from 'vitest';
import { plan } from '../../test/support/plan-input.ts';
import { delivered, id, planInput } from '../support/plan-input.ts';

function decide(given: Parameters<typeof planInput>[0]) {
  const { deliveries, waiting } = plan(planInput(given));
  const short = (full: string) => full.replace(id(''), '');
  return {
    next: Object.fromEntries([...deliveries].map(([role, { entry }]) => [role, short(entry.id)])),
    reasons: Object.fromEntries([...waiting].map(([ticket, { reason }]) => [short(ticket), reason])),
  };
}

const NOW = Date.now() + 3_600_000;
const [A, B] = ['001-PM01-to-DEV01', '002-PM01-to-DEV01'];

test('tasks go by priority, one at a time', () => {
  expect(decide({ tickets: { [A]: '# A', [B]: '---\npriority: P0\n---' } })).toEqual({
    next: { DEV01: B },
    reasons: { [A]: 'busy' },
  });
});

test('a task in hand holds back the next task, but not a note', () => {
  const tickets = { [A]: '# A', [B]: '# B', '003-QA01-to-DEV01': '---\ntype: note\n---' };
  expect(decide({ tickets, events: [delivered('DEV01', A)] })).toEqual({
    next: { DEV01: '003-QA01-to-DEV01' },
    reasons: { [B]: 'busy' },
  });
});

test('a task that waits on its children is not in hand', () => {
  const tickets = { [A]: '# A', [B]: '# B', '003-DEV01-to-QA01': `---\nparent: ${id(A)}\n---` };
  expect(decide({ tickets, events: [delivered('DEV01', A)] }).next).toEqual({ DEV01: B, QA01: '003-DEV01-to-QA01' });
});

test('DEV means the first free one', () => {
  const tickets = { [A]: '# A', '002-PM01-to-DEV': '# B' };
  expect(decide({ tickets }).next).toEqual({ DEV01: A, DEV02: '002-PM01-to-DEV' });
});

test.each([
  [{ state: 'working' }, 'working'],
  [{ state: 'asking' }, 'asking'],
  [{ state: 'limited' }, 'limited'],
  [{ draft: true }, 'draft'],
  [{ typedAt: NOW - 500 }, 'draft'],
])('a role with %j gets nothing, and the ticket says %s', (view, reason) => {
  expect(decide({ tickets: { [A]: '# A' }, roles: { DEV01: view }, now: NOW })).toEqual({
    next: {},
    reasons: { [A]: reason },
  });
});

test('a ticket to nobody says so, and one to the person is never typed', () => {
  expect(decide({ tickets: { '001-PM01-to-DEVOPS': '# A', '002-PM01-to-ADMIN': '# B' } })).toEqual({
    next: {},
    reasons: { '001-PM01-to-DEVOPS': 'no-role' },
  });
});

test('a task for DEV that is being prepared for one of them does not go to another as well', () => {
  const tickets = { '001-PM01-to-DEV': '# Throttle', '002-PM01-to-DEV': '# Log' };
  const roles = { DEV01: { delivering: true, taking: id('001-PM01-to-DEV') } };
  expect(plan(planInput({ tickets, roles })).deliveries.get('DEV02').entry.id).toBe(id('002-PM01-to-DEV'));
});
