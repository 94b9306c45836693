import { expect, test } from 'vitest';
import { storm } from './storm.ts';

const tickets = Number(process.env.FAULT_TICKETS ?? 40);
const seed = process.env.FAULT_SEED ?? '1';
const timeout = 120_000 + tickets * 1500;

test(`${tickets} tasks reach awkward agents unharmed, while a person types and the host and the server are killed`, {
  timeout,
}, async () => {
  const { harm, faults, waiting, evidence } = await storm({ tickets, seed });
  if (process.env.FAULT_TICKETS) console.log(`seed ${seed}`, faults);

  const harmed = Object.entries(harm).filter(([, cases]) => cases.length > 0);
  expect({ ...Object.fromEntries(harmed), waiting }, evidence.join('\n')).toEqual({ waiting: [] });
  expect(faults.tasks).toBe(tickets);
  for (const kind of ['dialog', 'swallowed', 'crash', 'serverKills', 'hostKills', 'drafts'])
    expect(faults[kind], kind).toBeGreaterThan(0);
});
