import { expect, test } from 'vitest';
import { nextReminder } from '../../../src/features/watchdog/next-reminder.ts';
import { currentTasks } from '../../../src/routing/current-tasks.ts';
import { notReady } from '../../../src/routing/readiness.ts';
import { plan } from '../../../test/support/plan-input.ts';
import { delivered, id, planInput } from '../../support/plan-input.ts';

const TASK = '001-PM01-to-DEV01';
const REPLY = '001-DEV01-to-PM01';
const inHand = { tickets: { [TASK]: '# Throttle' }, events: [delivered('DEV01', TASK)] };
const reply = (verdict: string) => `---\ntype: reply\nverdict: ${verdict}\n---\n# Report`;
const next = (given, role = 'DEV01', hand = currentTasks(given).get(role)) =>
  nextReminder(
    given.roles.find((view) => view.id === role),
    hand,
    given,
  );

test.each([
  ['at rest', {}, 'nudge'],
  ['working', { state: 'working' }, undefined],
  ['in a dialog', { state: 'asking' }, undefined],
  ['under a draft', { draft: true }, undefined],
  ['at its limit', { state: 'limited' }, 'retry'],
])('a role with a task that is %s gets: %j', (_, view, kind) => {
  expect(next(planInput({ ...inHand, roles: { DEV01: view } }))?.kind).toBe(kind);
});

test('a role waits longer, and ever longer, for a command that it started for its task, but not for an older one', () => {
  const nudged = { type: 'nudged', role: 'DEV01', ticket: id(TASK) };
  const minutes = (backgroundSince: number, nudges: number) => {
    const events = [...inHand.events, ...Array(nudges).fill(nudged)];
    return next(planInput({ ...inHand, events, roles: { DEV01: { backgroundSince } } })).at / 60_000;
  };
  const [before, after] = [Date.now() - 60_000, Date.now() + 30_000];
  expect([minutes(before, 0), minutes(before, 2), minutes(after, 0), minutes(after, 2)]).toEqual([2, 2, 10, 40]);
});

test('a turn that was cut short is not taken up again once its task is cancelled, unless it was the person who began it', () => {
  const cut = [
    { type: 'interrupted', role: 'DEV01', goOn: true },
    { type: 'cancelled', tickets: [id(TASK)], by: 'ADMIN' },
  ];
  const after = (DEV01: object) => next(planInput({ ...inHand, events: [...inHand.events, ...cut], roles: { DEV01 } }));
  const personsTurnAt = Date.now() + 30_000;
  expect(after({})).toBeNull();
  expect(after({ state: 'limited' })).toMatchObject({ kind: 'retry', entry: { id: id(TASK), state: 'cancelled' } });
  expect(after({ personsTurnAt })).toMatchObject({ kind: 'go-on', entry: null });
  expect(after({ personsTurnAt, state: 'limited' })).toMatchObject({ kind: 'retry', entry: null });
});

test('a paused role is not reminded', () => {
  expect(next(planInput({ ...inHand, events: [...inHand.events, { type: 'paused', role: 'DEV01' }] }))).toBeNull();
});

test('a question is owed by the role that got it, and its asker owes nothing', () => {
  const given = planInput({ ...inHand, tickets: { ...inHand.tickets, [REPLY]: reply('question') } });
  const question = given.entry(REPLY);
  expect(next(given, 'PM01')).toBeNull();
  const tickets = [{ id: question.id, digest: question.ticket.digest }];
  given.history.apply({ ...delivered('PM01', REPLY), tickets, at: '' });
  question.holder = 'PM01';
  expect([next(given, 'PM01'), next(given)]).toMatchObject([{ kind: 'nudge', entry: { id: question.id } }, null]);
});

test('a final reply ends the reminders though its task stays in hand, until the role is written to', () => {
  const answered = { ...inHand.tickets, [REPLY]: reply('pass') };
  const note = { '001-SYSTEM-to-DEV01': `---\ntype: note\nin_reply_to: ${id(TASK)}\n---\n# The check failed` };
  const kinds = [answered, { ...answered, ...note }].map((tickets) => {
    const given = planInput({ ...inHand, tickets });
    return next(given, 'DEV01', given.entry(TASK))?.kind;
  });
  expect(kinds).toEqual([undefined, 'nudge']);
});

test('a release counts for the unreadable screen that the person saw, and not for a later one', () => {
  const reasons = [0, Date.now() + 10_000].map((since) => {
    const events = [{ type: 'released', ticket: id(TASK) }];
    const given = planInput({ tickets: inHand.tickets, events, roles: { DEV01: { state: 'unknown', since } } });
    return notReady('DEV01', given.entry(TASK), given)?.reason;
  });
  expect(reasons).toEqual([undefined, 'unknown']);
});

test('a cancelled run takes along what roles send below it later, but not what the person does', () => {
  const below = `---\ntype: task\nparent: ${id('001-ADMIN-to-SYSTEM')}\n---\n# Step`;
  const given = planInput({
    tickets: { '001-ADMIN-to-SYSTEM': '# Run', '002-SYSTEM-to-DEV01': below, '003-ADMIN-to-QA01': below },
    events: [{ type: 'cancelled', tickets: [id('001-ADMIN-to-SYSTEM')], by: 'ADMIN' }],
  });
  expect([...given.board.values()].map(({ state }) => state)).toEqual(['cancelled', 'cancelled', 'open']);
});

test('a task that awaits its check is neither repeated after a restart nor reminded of', () => {
  const given = planInput({ ...inHand, events: [...inHand.events, { type: 'launched', role: 'DEV01' }] });
  const acts = () => [plan(given).deliveries.get('DEV01')?.resuming, next(given)?.kind];
  expect(acts()).toEqual([true, 'nudge']);
  given.entry(TASK).pending = { reason: 'check', detail: 'its result is being checked' };
  expect(acts()).toEqual([undefined, undefined]);
});
