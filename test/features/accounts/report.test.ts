import { expect, test } from 'vitest';
import { asMarkdown, asText } from '../../../src/features/accounts/commands/layout.ts';
import { sectionsOf } from '../../../src/features/accounts/commands/sections.ts';
import { reportOf } from '../../../src/features/accounts/report.ts';
import { totalsOf } from '../../../src/features/accounts/totals.ts';
import { formatCount, formatDuration } from '../../../src/support/amounts.ts';
import { plan } from '../../../test/support/plan-input.ts';
import { delivered, id, planInput } from '../../support/plan-input.ts';

const worked = (role, turn, ticket, more = {}) => ({
  type: 'worked',
  role,
  agent: 'claude',
  conversation: role,
  turn,
  ticket: ticket && id(ticket),
  ...more,
});
const spent = (input, output, cached = 0, cost = null) => ({ spent: { input, cached, output, cost } });
const under = (parent, title) => `---\nparent: ${id(parent)}\n---\n# ${title}`;
const TICKETS = {
  '001-ADMIN-to-PM01': '# Throttle | <b>logins</b>',
  '002-PM01-to-DEV01': under('001-ADMIN-to-PM01', 'Add limiter'),
  '002-DEV01-to-PM01': '---\ntype: reply\nverdict: pass\n---\n# Done',
  '003-PM01-to-QA01': under('001-ADMIN-to-PM01', 'Verify'),
};
const ROLES = 'roles: { PM01, DEV01, QA01 }\n';
const EVENTS = [
  delivered('PM01', '001-ADMIN-to-PM01'),
  worked('PM01', 10, '001-ADMIN-to-PM01', { model: 'opus', ms: 1000, ...spent(1000, 100, 4000) }),
  delivered('DEV01', '002-PM01-to-DEV01'),
  worked('DEV01', 20, '002-PM01-to-DEV01', { agent: 'opencode', ms: 30_000, ...spent(2000, 200, 0, 0.5) }),
  worked('DEV01', 20, '002-PM01-to-DEV01', { agent: 'opencode', ms: 10_000, ...spent(3000, 300, 0, 0.25) }),
  worked('PM01', 30, '002-DEV01-to-PM01', { model: 'opus', ms: 3000, ...spent(500, 50) }),
];
const report = (events, config = '') => {
  const projectState = planInput({ tickets: TICKETS, events, config: ROLES + config });
  return reportOf(projectState, { thread: id('001-ADMIN-to-PM01'), now: projectState.now });
};
const figures = (rows) => Object.fromEntries(rows.map((it) => [it.id, [it.turns, it.workingMs, it.tokens?.total]]));

test('the pieces of turns add up by role, model, ticket and thread, and reading a reply counts for the reader’s task', () => {
  const { roles, models, tickets, threads } = report(EVENTS);
  const [pm, dev] = [
    [2, 4000, 5650],
    [1, 40_000, 5500],
  ];
  const none = [0, 0, undefined];
  expect(figures(roles)).toEqual({ PM01: pm, DEV01: dev, QA01: none });
  expect(figures(models)).toEqual({ 'claude/opus': pm, opencode: dev });
  expect(Object.values(figures(tickets))).toEqual([pm, dev, none]);
  expect(Object.values(figures(threads))).toEqual([[3, 44_000, 11_150]]);
});

test('a turn that the person began joins its thread once it has sent a task', () => {
  const before = worked('PM01', 5, undefined, spent(70, 0));
  expect(report([before]).total.tokens).toBeNull();
  expect(report([before, worked('PM01', 5, '002-PM01-to-DEV01', { ms: 1 })]).total.tokens.total).toBe(70);
});

test('money is what the agent reports, else the given price, else unknown', () => {
  const unpriced = report(EVENTS);
  expect(unpriced.roles.map(({ cost }) => cost)).toEqual([null, { dollars: 0.75, partial: false }, null]);
  expect(unpriced.total.cost).toEqual({ dollars: 0.75, partial: true });
  const priced = report(
    EVENTS,
    'prices: { opus: { input: 10, output: 100, cached: 1 }, opencode: { input: 9, output: 9 } }',
  );
  expect(priced.total.cost).toEqual({ dollars: 0.784, partial: false });
});

test('an agent with no records is unknown, never zero, and a sum that leaves it out says so', () => {
  const blind = [
    delivered('QA01', '003-PM01-to-QA01'),
    worked('QA01', 40, '003-PM01-to-QA01', { agent: 'mine', ms: 20_000 }),
  ];
  const figures = report([...EVENTS, ...blind]);
  expect(figures.roles[2].tokens).toBeNull();
  const text = asText(sectionsOf(figures));
  expect(text).toMatch(/^DEV01 .* 5\.5k +\$0\.75 +█{16}$/m);
  expect(text).toMatch(/^QA01 .* unknown +unknown +█{8}$/m);
  expect(text).toMatch(/^Total .* 11k\+ +\$0\.75\+$/m);
});

test('a title stays text in Markdown', () => {
  expect(asMarkdown(sectionsOf(report(EVENTS)))).toContain('| Throttle \\| \\<b\\>logins\\</b\\> |');
});

test('a thread over its tokens is held, and a release gives it the same allowance again', () => {
  const reason = (limit, ...more) =>
    plan(
      planInput({
        tickets: TICKETS,
        events: [...EVENTS, ...more],
        config: `${ROLES}limits: { thread_tokens: ${limit} }`,
      }),
    ).waiting.get(id('003-PM01-to-QA01'))?.reason;
  const release = (time) => ({ type: 'released', ticket: id('003-PM01-to-QA01'), at: new Date(time).toISOString() });
  expect(reason(11_151)).toBeUndefined();
  expect(reason(11_150)).toBe('budget');
  expect(reason(11_150, release(15))).toBe('budget');
  expect(reason(11_150, release(50))).toBeUndefined();
  expect(reason(11_150, release(50), worked('PM01', 60, '001-ADMIN-to-PM01', spent(11_150, 0)))).toBe('budget');
});

test('amounts round into the next unit', () => {
  expect([999, 1000, 9949, 41_200, 999_600, 1_250_000_000].map(formatCount)).toEqual([
    '999',
    '1k',
    '9.9k',
    '41k',
    '1M',
    '1.3G',
  ]);
  expect([0, 420, 9960, 59_600, 185_000, 7_800_000].map(formatDuration)).toEqual([
    '0s',
    '0.4s',
    '10s',
    '1m00s',
    '3m05s',
    '2h10m',
  ]);
});

test('two changes in one thread each have a bill of their own', () => {
  const [cart, coupon] = ['001-PM01-to-SYSTEM', '002-PM01-to-SYSTEM'];
  const tickets = {
    [cart]: '# Cart',
    [coupon]: '# Coupon',
    '003-SYSTEM-to-DEV01': under(cart, 'build: Cart'),
    '004-SYSTEM-to-DEV01': under(coupon, 'build: Coupon'),
  };
  const events = [
    { type: 'seen', ticket: id(coupon), beside: id(cart) },
    worked('DEV01', 10, '003-SYSTEM-to-DEV01', { ms: 1000, ...spent(100, 0) }),
    worked('DEV01', 20, '004-SYSTEM-to-DEV01', { ms: 1000, ...spent(20, 0) }),
  ];
  const { threads, changes } = totalsOf(planInput({ tickets, events, config: ROLES }));
  const totals = (bills) => Object.entries(bills).map(([ticket, { tokens }]) => [ticket, tokens.total]);
  expect(totals(threads)).toEqual([[id(cart), 120]]);
  expect(totals(changes)).toEqual([
    [id(cart), 100],
    [id(coupon), 20],
  ]);
});
