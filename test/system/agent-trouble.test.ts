import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { writeFiles } from '../support/scratch.ts';
import { startTeam } from '../support/team.ts';

// biome-ignore lint/suspicious/noTemplateCurlyInString: it is a profile's placeholder
const rules = { failed: { state: 'error', from: '^Failed', text: '^Failed', why: 'it shows: ${text}' } };
const agents = { scripted: { ...SCRIPTED_AGENT, screen: { ...SCRIPTED_AGENT.screen, rules } } };

async function withTaskInHand(limits: object) {
  const team = await startTeam({ roles: ['PM01', 'DEV01'], config: { agents, limits } });
  const task = team.drop('PM01', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(task);
  await team.waitForState('DEV01', 'idle');
  const needs = async () => (await team.status()).attention.map(({ text }) => text).join('\n');
  return { team, task, dev: team.role('DEV01'), needs };
}

test('an outage is retried past any number of reminders, holds the next task, and is brought to the person', async () => {
  const { team, task, dev, needs } = await withTaskInHand({ limit_retry: '300ms', nudge_after: '3s', nudges: 1 });
  await dev.order({ set: { notice: 'Failed: 529', stayWorking: true } });
  const next = team.drop('PM01', 'DEV01', 'The next');
  for (let tries = 1; tries <= 4; tries++) {
    await expect.poll(() => dev.prompts.filter((prompt) => prompt.startsWith('Go on with'))).toHaveLength(tries);
    await dev.order({ set: { mode: 'idle', notice: 'Failed: 529' } });
  }
  await expect.poll(() => dev.prompts).toHaveLength(6);
  await team.command('pause', { role: 'DEV01' });
  await dev.order({ set: { mode: 'idle', notice: 'Failed: 529', stayWorking: false } });
  await expect.poll(needs).toMatch(/DEV01 keeps meeting an error.*Failed: 529/);
  expect(dev.prompts.join()).not.toContain(next.file);
  expect(team.journal().map(({ type }) => type)).not.toContain('unanswered');

  await team.command('resume', { role: 'DEV01' });
  await expect.poll(() => dev.prompts).toHaveLength(7);
  team.answer(task);
  await dev.waitForPrompt(next.file);
  await expect.poll(needs).not.toContain('error');
});

test.each([
  ['cancel', []],
  ['reassign', ['--to', 'PM01']],
])('after %s in an outage, the retry does not send the role back to that task', async (command, more) => {
  const { team, task, dev } = await withTaskInHand({ limit_retry: '300ms' });
  await team.command('pause', { role: 'DEV01' });
  await dev.order({ set: { notice: 'Failed: 529' } });
  await team.waitForState('DEV01', 'error');
  await team.json(command, task.id, ...more);
  await team.command('resume', { role: 'DEV01' });
  await expect.poll(() => dev.prompts[1]).toMatch(/^Do not go on with task \d+-001, which was called off/);

  const next = team.drop('PM01', 'DEV01', 'The next');
  await team.waitForReceipt(next);
  expect(dev.prompts.filter((prompt) => prompt.startsWith('Go on'))).toEqual([]);
});

test('a limit is shown with its end, and waited for however short limit_retry is', async () => {
  const { team, dev } = await withTaskInHand({ limit_retry: '100ms' });
  await dev.order({ set: { notice: 'Failed: no quota. Try again in 5s' } });
  await team.waitForState('DEV01', 'limited');
  const { resetsAt } = (await team.status()).roles[1];
  expect((await team.cli(['status'])).stdout).toMatch(/DEV01 +scripted +limited until .*\d\d:\d\d/);
  await dev.waitForPrompt('Go on with');
  const retry = team.journal().find(({ type, prompt }) => type === 'intent' && prompt.startsWith('Go on'));
  expect(Date.parse(retry.at)).toBeGreaterThanOrEqual(resetsAt);
});

test('a draft that holds a ticket for long is brought to the person, until it is gone', async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01'], config: { limits: { nudge_after: '300ms' } } });
  const dev = team.role('DEV01');
  const needs = async () => (await team.status()).attention.map(({ text }) => text).join('\n');
  await dev.order({ set: { box: 'half a thought' } });
  await team.waitForState('DEV01', 'idle');
  const task = team.drop('PM01', 'DEV01', 'Throttle logins');
  await expect.poll(needs).toContain('DEV01 has unsent text in its input box, so 001 waits');
  await dev.order({ set: { box: '' } });
  await dev.waitForPrompt(task.file);
  await expect.poll(needs).not.toContain('unsent');
});

test('reload gives mended rules to a role that cannot be read, with no restart, and refuses faulty ones', async () => {
  const team = await startTeam({ roles: ['PM01'] });
  const pm = team.role('PM01');
  const mend = (screen: object) => {
    const config = parse(readFileSync(join(team.root, '.agentteamrc'), 'utf8'));
    Object.assign(config.agents.scripted.screen, screen);
    writeFiles(team.root, { '.agentteamrc': stringify(config) });
    return team.cli(['reload', '--json']);
  };
  await team.waitForState('PM01', 'idle');
  await mend({ input: '^\\$(.*)$' });
  const task = team.drop('ADMIN', 'PM01', 'Throttle logins');
  await team.waitForReason(task, 'unknown');
  const fixture = JSON.parse((await team.cli(['capture', 'PM01', '--fixture'])).stdout);
  expect(fixture).toMatchObject({ agent: 'scripted', reading: { state: 'unknown' }, screen: { cursor: { x: 2 } } });
  expect(fixture.screen.lines[0]).toBe('agent PM01');

  const refused = await mend({ rules: { mine: { text: 'x' } } });
  expect(refused.stdout + refused.stderr).toContain('The screen rule mine is new, so it needs a state');
  expect(JSON.parse((await mend({ input: '^>(.*)$', rules: {} })).stdout).changed).toEqual([]);
  await pm.waitForPrompt(task.file);
  expect(pm.values('started')).toHaveLength(1);
});
