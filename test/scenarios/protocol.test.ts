import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { localDate } from '../../src/support/time.ts';
import { startTeam } from '../support/team.ts';

const today = localDate(Date.now());
const fileIn = (team, prompt: string) => readFileSync(join(team.root, /\S+\.md/.exec(prompt)[0]), 'utf8');

test('old work is held, a near miss is told once, and dependencies, priorities and broadcasts are kept to', async () => {
  const old = { id: 'TASK-20260105-001-ADMIN-to-DEV01' };
  const files = {
    [`ai_team/tasks/${old.id}.md`]: '# Deploy\n',
    'ai_team/tasks/TASK-20260105-002-PM01-to-ALL.md': '# Old\n',
  };
  const team = await startTeam({ roles: ['PM01', 'DEV01', 'QA01'], files, name: 'café du coin' });
  const [pm, dev, qa] = ['PM01', 'DEV01', 'QA01'].map(team.role);
  await team.waitForReason(old, 'held');

  team.write(`TASK-${today}-900-PM01-to-DVE01`, '# Misnamed\n');
  expect(fileIn(team, await pm.waitForPrompt('SYSTEM-to-PM01'))).toMatch(/no role DVE01.*-900-PM01-to-DEV01\.md/);

  await team.command('pause', { role: 'DEV01' });
  const routine = team.drop('ADMIN', 'DEV01', 'Routine');
  const urgent = team.drop('ADMIN', 'DEV01', 'Urgent', 'priority: P0');
  const verify = team.drop('ADMIN', 'QA01', 'Verify', `depends_on: ${urgent.id}`);
  await team.waitForReason(routine, 'paused');
  await team.waitForReason(urgent, 'paused');
  await team.waitForReason(verify, 'dependency');
  await team.command('resume', { role: 'DEV01' });
  await team.waitForReceipt(urgent);
  team.answer(urgent, 'fail');
  await team.waitForReceipt(routine);
  await expect
    .poll(async () => (await team.status()).attention.map(({ text }) => text).join())
    .toContain('003 waits for 002, which is failed');
  expect(qa.prompts).toEqual([]);

  await team.command('release', { ticket: verify.id });
  await team.waitForReceipt(verify);
  await team.command('release', { ticket: old.id });
  await team.waitForReceipt(old);
  const note = team.drop('PM01', 'TEAM', 'Freeze', 'priority: P0');
  await Promise.all([dev, qa].map((role) => role.waitForPrompt(note.id)));

  const got = ({ prompts }) => prompts.map((prompt) => /TASK-\d+-(\d+)/.exec(prompt)[1]);
  expect([pm, dev, qa].map(got)).toEqual([['901'], ['002', '001', '001', '004'], ['003', '004']]);
});

test('edits and moves deliver nothing again, but for a reopened task and a rewritten reply', async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01'] });
  const [pm, dev] = ['PM01', 'DEV01'].map(team.role);
  const task = team.drop('PM01', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(task);

  team.write(task.id, '# Throttle logins\n\n## Status: DEV_DONE\n');
  expect(fileIn(team, await pm.waitForPrompt('SYSTEM-to-PM01'))).toContain('DEV01 marked 001 as done');
  expect(dev.prompts).toHaveLength(1);
  team.write(task.id, '# Throttle logins\n\n## Status: Pending\n');
  await expect.poll(() => dev.prompts).toHaveLength(2);

  await team.waitForReceipt(team.answer(task, 'question'));
  const reply = team.answer(task, 'pass');
  await expect.poll(() => pm.prompts).toHaveLength(3);
  mkdirSync(join(team.root, 'ai_team/reports'));
  renameSync(reply.path, reply.path.replace('/tasks/', '/reports/'));

  const last = team.drop('ADMIN', 'PM01', 'Anything else?');
  await pm.waitForPrompt(last.id);
  expect([pm.prompts.length, dev.prompts.length]).toEqual([4, 2]);
});

test("a role's turn gives a parent to what it sends, and not to what is written in its name", async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01'] });
  await team.role('PM01').order({ set: { stayWorking: true } });
  const request = team.drop('ADMIN', 'PM01', 'Throttle logins');
  await team.waitForReceipt(request);

  const own = team.drop('PM01', 'DEV01', 'Add the limiter');
  const relayed = team.drop('PM01', 'DEV01', 'Something else', 'written_by: SYSTEM');
  await team.waitForReason(relayed, 'busy');

  expect(await team.command('show', { ticket: own.id })).toMatchObject({ parent: request.id, inferred: true });
  expect(await team.command('show', { ticket: relayed.id })).toMatchObject({ parent: null, thread: relayed.id });
});
