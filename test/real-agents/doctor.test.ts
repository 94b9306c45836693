import { expect, test } from 'vitest';
import { BUILT_IN_AGENTS as AGENTS } from '../../src/config/schema/agents.ts';
import { realTeam } from './support/team.ts';

test('doctor finds each built-in CLI at a tested version and at rest, and gets an answer from each when it is asked to', async () => {
  const roles = Object.fromEntries(AGENTS.map((agent) => [agent.toUpperCase(), { agent }]));
  const team = await realTeam({ roles }, () => ({ say: '4321' }));
  const { stdout, exitCode } = await team.cli(['doctor', '--prompt']);
  for (const agent of AGENTS) expect(stdout).toMatch(new RegExp(`^ok .* ${agent} is idle: .*It answered`, 'm'));
  for (const agent of AGENTS) expect(stdout).toMatch(new RegExp(`^ok +${agent} +[\\d.]+ \\(tested`, 'm'));
  expect(exitCode).toBe(0);
  expect(team.model.turns.map(({ agent }) => agent)).toEqual(AGENTS);
}, 300_000);
