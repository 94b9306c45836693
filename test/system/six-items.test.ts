import { expect, test } from 'vitest';
import { LIST, night } from '../features/backlog/night.ts';
import { sixItems } from '../features/backlog/six.ts';

test('of six items the right ones are marked and committed, whatever their agent marks', async () => {
  const { team, act, verify } = sixItems('shared');
  const result = await team.work(team.cli(['run']), act);
  await verify(result);
  expect(result.stderr).toMatch(/DEV01 may stop at a dialog.*permissions: bypass/);
  expect(result.stderr).toContain("edits made in it meanwhile count as the item's");
  expect(result.stdout).not.toContain('\x1b');
  // Each try had a conversation of its own.
  expect(team.role('DEV01').values('started')).toHaveLength(7);
});

test('a run that cannot start says why, and starts and changes nothing', async () => {
  const broken = '[\n  { "title": "One" },\n]\n';
  const team = night({ list: ['a'], files: { 'broken.json': broken } });
  const refusal = async (args: string[], env = {}) => {
    const { exitCode, stderr } = await team.cli(['run', ...args], { env });
    return `${exitCode} ${stderr}`;
  };
  team.git('mv', 'broken.json', 'other.json');
  expect(
    await Promise.all([
      refusal(['other.json']),
      refusal([]),
      refusal(['--workflow', 'featrue']),
      refusal(['--max-time', '8']),
      refusal([], { AGENTTEAM_ROLE: 'DEV01' }),
    ]),
  ).toEqual(
    [
      /^1 .*other.json, line 3/,
      /^1 .*clean checkout.*: broken.json, other.json$/,
      /^1 .*Did you mean feature/,
      /^2 .*with its unit/,
      /^1 .*Only the person/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect([team.read('other.json'), team.journal()]).toEqual([broken, []]);
  expect(team.git('status', '--porcelain', LIST)).toBe('');
});
