import { appendFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { localDate } from '../../src/support/time.ts';
import { makeTeam, startTeam } from '../support/team.ts';

test('a task reaches its role, and the reply comes back once that role is at rest', async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01'] });
  const screen = await team.attach();
  await team.role('DEV01').order({ set: { stayWorking: true } });

  const sent = await team.cli(['send', 'DEV01', 'Throttle logins'], { env: { AGENTTEAM_ROLE: 'PM01' } });
  await team.role('DEV01').waitForPrompt(sent.stdout.split('\n')[0]);
  await screen.waitFor('2 DEV01 scripted · working 001');
  await screen.waitFor('● 001 Throttle logins');

  const replied = await team.cli(['reply', '001', '--verdict', 'pass', '--json'], { env: { AGENTTEAM_ROLE: 'DEV01' } });
  const reply = JSON.parse(replied.stdout);
  expect(await team.waitForReason(reply, 'working')).toBe('DEV01 may still be writing it');
  await team.role('DEV01').order({ set: { mode: 'idle' } });

  expect(await team.role('PM01').waitForPrompt(reply.file)).toContain('needs no answer');
  await screen.waitFor('✓ 001 Throttle logins');
  expect(team.role('DEV01').prompts).toHaveLength(1);
  expect((await team.cli(['log'])).stdout).toMatch(/delivered +DEV01 TASK-\d+-001-PM01-to-DEV01 verified/);
});

test('a file that is still being written waits, and goes out once', async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01'] });
  await team.waitForState('DEV01', 'idle');
  const task = team.write(`TASK-${localDate(Date.now())}-001-PM01-to-DEV01`, '---\ntype: task\n');
  await team.waitForReason(task, 'working');
  expect(team.role('DEV01').prompts).toEqual([]);

  appendFileSync(task.path, '---\n# Throttle logins\n');
  await team.waitForReceipt(task);
  expect(team.role('DEV01').prompts).toEqual([expect.stringContaining(task.file)]);
});

test("the first start sends today's tasks, and holds forgotten ones for the person", async () => {
  const team = makeTeam({ roles: ['PM01', 'OPS01'] });
  const forgotten = team.write('TASK-20250105-001-PM01-to-OPS01', '# Deploy to production\n');
  const fresh = team.drop('ADMIN', 'PM01', 'Plan the week');
  expect((await team.json('show', fresh.id)).waiting.reason).toBe('down');

  await team.json('up');
  await team.role('PM01').waitForPrompt(fresh.file);
  await team.waitForReason(forgotten, 'held');
  expect(team.role('OPS01').prompts).toEqual([]);

  await team.json('release', forgotten.id);
  await team.role('OPS01').waitForPrompt(forgotten.file);
});

test('a task sent during a turn becomes the child of the task that began it', async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01'] });
  await team.role('PM01').order({ set: { stayWorking: true } });
  const request = team.drop('ADMIN', 'PM01', 'Throttle logins');
  await team.waitForReceipt(request);
  const child = team.drop('PM01', 'DEV01', 'Add the limiter');
  await team.waitForReceipt(child);

  expect(await team.json('show', child.id)).toMatchObject({ parent: request.id, thread: request.id, inferred: true });
});

test('a program with no screen rules gets its prompt when it is quiet, unverified', async () => {
  const reader = 'while read -r line; do echo "$line" >> heard.txt; done';
  const team = await startTeam({
    roles: { DEV01: { agent: 'plain' } },
    config: { agents: { plain: { command: ['sh', '-c', `echo ready; ${reader}`] } } },
  });
  const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');

  expect(await team.waitForReceipt(task)).toMatchObject({ receipt: 'unverified' });

  await expect.poll(() => readFile(`${team.root}/heard.txt`, 'utf8')).toContain(task.file);
});
