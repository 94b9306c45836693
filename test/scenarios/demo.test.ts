import { expect, test } from 'vitest';
import { watchDemo } from '../support/demo.ts';
import { AGENTTEAM } from '../support/sandbox.ts';

test('the demo takes a feature through a failed check, a failed test and a merge, leaves a second change for review, and cleans up', {
  timeout: 300_000,
}, async () => {
  expect(await watchDemo(AGENTTEAM)).toEqual({
    failedChecks: 1,
    failedSteps: ['test'],
    approvals: 1,
    passed: [true, true],
    merged: 1,
  });
});
