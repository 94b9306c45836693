import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { isRunning } from '../../src/terminal/processes.ts';
import { readJsonLines } from './role.ts';
import { sandbox } from './sandbox.ts';
import { openScreen } from './screen.ts';
import { until } from './wait.ts';

/** Watches a demo to its end, approving what it asks, leaves it, and checks that nothing remains. */
export async function watchDemo(agentteam: string[], args: string[] = []) {
  const box = sandbox();
  const env = { ...box.env, AGENTTEAM_DEMO_PACE: '0' };
  const screen = openScreen({ command: [...agentteam, 'demo', ...args], cwd: box.root, env, cols: 200, rows: 50 });
  const demos = () => readdirSync(box.tmp).filter((name) => name.startsWith('agentteam-demo-'));

  await screen.waitFor('scripted agent');
  const journal = () => readJsonLines(join(box.tmp, demos()[0], 'shop/ai_team/patrol_logs/journal.jsonl'));
  const of = (type: string) => journal().filter((line) => line.type === type);
  const hasEnded = () => /✓ 001 Throttle/.test(screen.text());
  // The tree can still show an approval for a moment after it has been given.
  const asks = () =>
    screen.text().includes('waits for your approval') &&
    new Set(of('ruled').flatMap(({ approve, ticket }) => (approve ? ticket : []))).size > of('approved').length;
  for (let seen = 0; !hasEnded(); ) {
    // Each step gets its own share of patience.
    const next = () => hasEnded() || asks() || of('delivered').length > seen;
    await until(next, () => `the demo to go on:\n${screen.text()}`);
    seen = of('delivered').length;
    if (!asks()) continue;
    const given = of('approved').length;
    screen.press('C-b', 'a');
    await screen.waitFor('y approve');
    screen.press('y');
    await expect.poll(() => of('approved').length).toBe(given + 1);
    await screen.waitForGone('y approve');
  }
  await screen.waitFor(/Add a password rule.*ready/);
  const story = {
    failedChecks: of('checked').filter(({ passed }) => !passed).length,
    failedSteps: of('concluded').flatMap(({ step, outcome }) => (outcome === 'pass' ? [] : step)),
    approvals: of('approved').length,
    passed: of('finished').map(({ passed }) => passed),
    merged: of('change-merged').length,
  };
  const pids = journal().flatMap(({ pid }) => pid ?? []);
  expect(pids.length).toBeGreaterThan(3);

  screen.press('C-b', 'd');
  expect(await screen.ended()).toBe('exit code 0');
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  expect(demos()).toEqual([]);
  return story;
}
