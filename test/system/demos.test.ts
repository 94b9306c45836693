import { expect, test } from 'vitest';
import { watchDemo } from '../support/demo.ts';
import { AGENTTEAM } from '../support/sandbox.ts';

test.each([
  ['studio', 'test', 2],
  ['trio', 'review', 2],
  ['autopilot', 'test', 0],
])('the demo of the %s team repairs a failed %s, and passes', { timeout: 300_000 }, async (team, step, approvals) => {
  const story = await watchDemo(AGENTTEAM, ['--team', team]);
  expect(story).toEqual({ failedChecks: 1, failedSteps: [step], approvals, passed: [true, true], merged: 1 });
});
