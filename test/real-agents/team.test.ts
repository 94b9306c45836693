import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Move, nextOf, replyTo } from './support/model.ts';
import { realTeam } from './support/team.ts';

const ROLES = { PM01: 'claude', DEV01: 'codex', QA01: 'gemini', OPS01: 'opencode' };
const IDS = Object.keys(ROLES);

test('a request typed to the lead goes down a team of all four CLIs, and the answer comes back up', async () => {
  const roles = Object.fromEntries(Object.entries(ROLES).map(([id, agent]) => [id, { agent }]));
  const tasks = new Map();
  const team = await realTeam({ roles, config: { permissions: 'edits' } }, (turn) => {
    const { role, ticket, results } = turn;
    const next = IDS[IDS.indexOf(role) + 1];
    // Each passes on what it read, with its own name added.
    const trail = `${/trail:[\w:]+/.exec(results[0] ?? '')?.[0] ?? 'trail'}:${role}`;
    const send = { run: `agentteam send ${next} 'Throttle logins' --body '${trail}'` };
    if (!ticket) return nextOf(turn, [send]);
    const read: Move = { read: ticket };
    if (ticket.includes(`-${next}-to-`)) {
      return nextOf(turn, tasks.has(role) ? [read, replyTo(tasks.get(role), trail)] : [read]);
    }
    tasks.set(role, turn);
    return nextOf(turn, [read, { write: `${role}.txt`, content: `${trail}\n` }, next ? send : replyTo(turn, trail)]);
  });

  const screen = await team.attach({ cols: 200, rows: 50 });
  for (const id of IDS) await team.waitForState(id, 'idle');
  screen.type('Please throttle logins');
  await screen.waitFor('Please throttle logins');
  screen.press('Enter');

  const lastRead = () => team.model.turns.findLast(({ role }) => role === 'PM01')?.results.join();
  await expect.poll(lastRead).toContain('trail:PM01:DEV01:QA01:OPS01:QA01:DEV01');
  await screen.waitFor('✓ 001 Throttle logins');
  expect(readFileSync(join(team.root, 'OPS01.txt'), 'utf8')).toBe('trail:PM01:DEV01:QA01:OPS01\n');
  expect(Object.fromEntries(team.model.turns.map(({ role, agent }) => [role, agent]))).toEqual(ROLES);

  const tickets = (await team.json('tickets', '--all')).filter(({ kind }) => kind === 'task');
  expect(tickets.map(({ state, parent }) => [state, parent])).toEqual([
    ['done', null],
    ['done', tickets[0].id],
    ['done', tickets[1].id],
  ]);
  const receipts = () => team.journal().flatMap(({ role, receipt }) => (receipt ? [`${role} ${receipt}`] : []));
  await expect
    .poll(receipts)
    .toEqual(['DEV01', 'QA01', 'OPS01', 'QA01', 'DEV01', 'PM01'].map((role) => `${role} verified`));
  for (const id of IDS) await expect.poll(() => team.usage(id)).toMatchObject(team.model.served(id));
}, 300_000);
