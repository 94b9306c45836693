import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../../src/terminal/processes.ts';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { writeFiles } from '../support/scratch.ts';
import { makeTeam, startTeam } from '../support/team.ts';

/** The scripted agent, given Claude's flags and looked up in Claude's records. */
const asClaude = { agent: 'standin', agents: { standin: { extends: 'claude', ...SCRIPTED_AGENT } } };
const flag = (args: string[], name: string) => (args.includes(name) ? args[args.indexOf(name) + 1] : null);

test('an agent that crashes comes back in its conversation, and is told of its task', async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01'], config: asClaude });
  const dev = team.role('DEV01');
  const task = team.drop('PM01', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(task);
  const conversation = flag(dev.values('args')[0], '--session-id');
  const transcript = `${JSON.stringify({ type: 'user', sessionId: conversation })}\n`;
  writeFiles(team.home, { [`.claude/projects/shop/${conversation}.jsonl`]: transcript });

  await dev.order({ daemon: true });
  await expect.poll(() => dev.values('daemon')).toHaveLength(1);
  await dev.order({ exit: 1 });
  expect(await dev.waitForPrompt('Resuming')).toContain(task.file);
  expect(dev.values('daemon').map(isRunning)).toEqual([false]);

  await team.command('restart', { role: 'DEV01', fresh: true });
  await expect.poll(() => dev.values('args').map((args) => flag(args, '--resume'))).toEqual([null, conversation, null]);
  expect(flag(dev.values('args')[2], '--session-id')).not.toBe(conversation);
});

test("an agent's other roles wait for the first one's trust dialog, and leaving through it is no crash", async () => {
  const trust = { env: { SCRIPT_START: '{"mode":"dialog"}' } };
  const team = await startTeam({ roles: { PM01: trust, DEV01: {}, QA01: { agent: 'scripted' } }, config: asClaude });
  const launched = () => team.journal().flatMap(({ type, role }) => (type === 'launched' ? role : []));
  await team.waitForState('PM01', 'asking');
  await team.role('PM01').order({ exit: 1 });
  await team.waitForState('PM01', 'exited');
  expect(launched().sort()).toEqual(['PM01', 'QA01']);

  await team.command('restart', { role: 'PM01' });
  await team.waitForState('PM01', 'asking');
  expect(launched()).not.toContain('DEV01');
  await team.role('PM01').order({ set: { mode: 'idle' } });
  await team.waitForState('DEV01', 'idle');
});

test("what a killed server left running is ended by the next or by down, and not by a copy's", async () => {
  const team = await startTeam({ roles: ['PM01'] });
  await team.role('PM01').order({ daemon: true });
  await expect.poll(() => team.role('PM01').values('daemon')).toHaveLength(1);
  const [daemon] = team.role('PM01').values('daemon');
  await team.killHost();

  const copy = makeTeam({ roles: ['PM01'] });
  cpSync(join(team.root, 'ai_team'), join(copy.root, 'ai_team'), { recursive: true });
  await copy.json('up');
  expect(isRunning(daemon)).toBe(true);
  await team.json('up');
  expect(isRunning(daemon)).toBe(false);

  await team.waitForState('PM01', 'idle');
  await team.role('PM01').order({ daemon: true });
  await expect.poll(() => team.role('PM01').values('daemon')).toHaveLength(2);
  await team.killHost();
  await team.json('down');
  expect(team.role('PM01').values('daemon').map(isRunning)).toEqual([false, false]);
});
