import { expect, test } from 'vitest';
import { isRunning } from '../../src/terminal/processes.ts';
import { makeBuilders, startBuilders } from '../features/changes/team.ts';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { writeFiles } from '../support/scratch.ts';
import { until } from '../support/wait.ts';

const asClaude = { agent: 'standin', agents: { standin: { extends: 'claude', ...SCRIPTED_AGENT } } };

test('a pool grows with the work and shrinks after it, and rework goes back to its conversation', async () => {
  const team = await startBuilders({
    roles: { DEV: { pool: 3 } },
    config: { ...asClaude, isolation: 'worktree', limits: { pool_idle: '59m' } },
  });
  const states = async () => (await team.status()).roles.map(({ state }) => state);
  const launches = (role: string) => team.journal().filter((line) => line.type === 'launched' && line.role === role);
  expect((await states()).slice(1)).toEqual(['stopped', 'stopped']);

  await team.ask('One');
  await team.given('One');
  const two = await team.ask('Two');
  expect((await team.given('Two')).holder).toBe('DEV02');
  const [{ conversation }] = launches('DEV02');
  writeFiles(team.home, {
    [`.claude/projects/any/${conversation}.jsonl`]: `{"type":"user","sessionId":"${conversation}"}\n`,
  });
  await team.role('DEV02').order({ daemon: true });
  const daemon = await until(
    () => team.role('DEV02').values('daemon')[0],
    () => 'a server to be left running',
  );
  await team.build('Two', { 'two.txt': '2' });
  await team.becomes(two, 'ready');

  await team.ask('Three');
  expect((await team.given('Three')).holder).toBe('DEV02');
  expect(isRunning(daemon)).toBe(false);
  expect(launches('DEV02').at(-1).conversation).not.toBe(conversation);

  // A dialog that is soon answered must not cost the rework its builder.
  await team.role('DEV02').order({ set: { mode: 'dialog' } });
  await team.waitForState('DEV02', 'asking');
  await team.command('revise', { change: two.id, text: 'Again' });
  await team.find(({ seq }) => seq === '007', 'the rework');
  await team.role('DEV02').order({ set: { mode: 'idle' } });
  await team.build('One', { 'one.txt': '1' });
  await team.build('Three', { 'three.txt': '3' });
  expect((await team.build('Two', { 'two.txt': '22' })).holder).toBe('DEV02');
  expect(launches('DEV02').at(-1)).toMatchObject({ conversation, resumed: true });

  // Only now, so that no builder is being stopped just as work arrives.
  writeFiles(team.root, { '.agentteamrc': team.read('.agentteamrc').replace('59m', '1s') });
  await team.command('reload', {});
  await team.waitForState('DEV02', 'stopped');
  expect([await states(), launches('DEV03')]).toEqual([['idle', 'stopped', 'stopped'], []]);
  await until(
    () => !isRunning(team.role('DEV02').pid),
    () => 'its agent to end',
  );
});

test('a change waits for the one trust dialog that holds up a pool', async () => {
  const team = makeBuilders({
    roles: { PM01: { env: { SCRIPT_START: '{"mode":"dialog"}' } }, DEV: { pool: 2 } },
    config: { ...asClaude, isolation: 'worktree' },
  });
  await team.json('up');
  const changes = [await team.ask('One'), await team.ask('Two')];
  for (const change of changes) expect((await team.becomes(change, 'waiting')).waiting).toBe('PM01 shows a dialog');
  await team.role('PM01').order({ set: { mode: 'idle' } });
  const holders = [(await team.given('One')).holder, (await team.given('Two')).holder];
  expect(holders.sort()).toEqual(['DEV01', 'DEV02']);
});
