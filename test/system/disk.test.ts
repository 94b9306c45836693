import { appendFileSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/scratch.ts';
import { makeTeam, startTeam } from '../support/team.ts';

const JOURNAL = 'ai_team/patrol_logs/journal.jsonl';
const notices = async (team) => (await team.status()).attention.map(({ text }) => text).join('\n');

test('a torn journal and deleted folders are survived and reported', async () => {
  const paused = '{"v":1,"at":"2026-01-05T10:00:00Z","type":"paused","role":"QA01"}\n';
  const team = makeTeam({ roles: ['PM01', 'DEV01', 'QA01'], files: { [JOURNAL]: paused } });
  appendFileSync(join(team.root, JOURNAL), '{"v":1,"at":"20');
  await team.json('up');
  expect(await notices(team)).toContain('Line 2 of the journal is damaged');
  await team.waitForReceipt(team.drop('PM01', 'DEV01', 'Throttle logins'));
  const before = readFileSync(join(team.root, JOURNAL), 'utf8');

  for (const folder of ['patrol_logs', 'tasks'])
    await execa('rm', ['-r', join(team.root, 'ai_team', folder)], { reject: false });
  await expect.poll(() => notices(team)).toMatch(/patrol_logs was deleted.*tasks was deleted/s);
  expect(readFileSync(join(team.root, JOURNAL), 'utf8').startsWith(before)).toBe(true);
  expect(existsSync(join(team.root, 'ai_team/patrol_logs/bin/agentteam'))).toBe(true);
  await team.waitForReceipt(team.drop('PM01', 'DEV01', 'Log lockouts'));

  // The notice of a second deletion takes the place of the first.
  await execa('rm', ['-r', join(team.root, 'ai_team/patrol_logs')], { reject: false });
  await expect.poll(() => notices(team)).toMatch(/tasks was deleted.*patrol_logs was deleted/s);
  expect((await notices(team)).match(/patrol_logs was deleted/g)).toHaveLength(1);

  // A folder that cannot be read stops no agent, and the team goes on once it can be.
  const tasks = join(team.root, 'ai_team/tasks');
  const { pid } = await team.status();
  process.kill(pid, 'SIGSTOP');
  renameSync(tasks, `${tasks}.away`);
  writeFiles(team.root, { 'ai_team/tasks': 'a file' });
  process.kill(pid, 'SIGCONT');
  await expect.poll(() => notices(team)).toContain('The server met a fault');
  expect(team.role('DEV01').values('started')).toHaveLength(1);
});

// A limit on the size of the server's files makes its writes fail as on a full disk, halfway through a line.
test.runIf(process.platform === 'linux')('with a full disk nothing is typed, and nothing is forgotten', async () => {
  const team = await startTeam({ roles: ['PM01', 'DEV01'] });
  await team.waitForState('DEV01', 'idle');
  const { pid } = await team.status();
  const limitFiles = (size) => execa('prlimit', [`--pid=${pid}`, `--fsize=${size}:`]);
  await limitFiles(statSync(join(team.root, JOURNAL)).size + 20);

  const task = team.drop('PM01', 'DEV01', 'Throttle logins');
  expect(await team.waitForReason(task, 'held')).toBe('the journal cannot be written');
  await team.command('pause', { role: 'PM01' });
  expect(await notices(team)).toContain('The journal cannot be written');
  expect(team.role('DEV01').prompts).toEqual([]);

  await limitFiles('unlimited');
  await team.waitForReceipt(task);
  const types = team.journal().map(({ type }) => type);
  expect(types.filter((type) => /paused|intent|delivered/.test(type))).toEqual(['paused', 'intent', 'delivered']);
  expect(await notices(team)).toBe('');
});
