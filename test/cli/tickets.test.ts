import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { localDate } from '../../src/support/time.ts';
import { makeTeam } from '../support/team.ts';

const today = localDate(Date.now());
const as = (role: string) => ({ env: { AGENTTEAM_ROLE: role } });

test('a thread is sent, answered, listed and archived with no server', async () => {
  const team = makeTeam({ roles: ['PM01', 'DEV01'] });
  const sent = await team.cli(['send', 'dev-01', 'Throttle logins', '--body-file', '-'], {
    ...as('PM01'),
    input: 'Three strikes',
  });
  const [file, next] = sent.stdout.split('\n');
  expect(file).toBe(`ai_team/tasks/TASK-${today}-001-PM01-to-DEV01.md`);
  expect(next).toMatch(/^DEV01 gets it once it is free. The reply comes as a prompt/);
  expect(readFileSync(join(team.root, file), 'utf8')).toBe(
    '---\ntype: task\n---\n# Throttle logins\n\nThree strikes\n',
  );
  expect(await team.cli(['archive', '001'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('is still open'),
  });

  await team.cli(['reply', '001', '--verdict', 'pass'], as('DEV01'));
  expect(await team.json('tickets')).toMatchObject([
    { kind: 'task', date: today, seq: '001', from: 'PM01', to: 'DEV01', state: 'done', verdict: 'pass', waiting: null },
    { kind: 'reply', replyTo: `TASK-${today}-001-PM01-to-DEV01`, waiting: { reason: 'down' } },
  ]);

  await team.json('archive', '001');
  expect(await team.json('tickets')).toEqual([]);
  expect(await team.json('tickets', '--all')).toMatchObject([{ archived: true, state: 'done' }, { archived: true }]);
  expect((await team.json('send', 'DEV01', 'Next')).id).toContain('-002-');
});

test.each([
  [['send', 'DEV1', 'Hello'], 1, 'There is no role DEV1, so nothing was sent. Did you mean DEV01?'],
  [['send', 'DEV01'], 2, "missing required argument 'title'"],
  [['send', 'DEV01', 'Hello', '--after', '007'], 1, 'There is no ticket 007'],
  [['send', 'DEV01', 'Hello', '--body-file', '/dev/zero'], 1, '1 MB at most'],
  [['pause'], 1, 'The team is not running'],
  [['tui'], 1, 'needs a terminal'],
  [['tikcets'], 2, 'Did you mean tickets?'],
])('agentteam %j is refused with its cause', async (args, exitCode, message) => {
  const team = makeTeam({ roles: ['PM01', 'DEV01'] });
  const result = await team.cli(args);

  expect(result).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
  expect(existsSync(join(team.root, 'ai_team/tasks'))).toBe(false);
});

test("a role cannot answer another role's task", async () => {
  const team = makeTeam({ roles: ['PM01', 'DEV01', 'QA01'] });
  team.drop('PM01', 'DEV01', 'Throttle logins');
  expect((await team.cli(['reply', '001', '--verdict', 'pass'], as('QA01'))).stderr).toContain(
    'addressed to DEV01, not to you',
  );
});

test("a ticket's escape sequences are printed as text", async () => {
  const team = makeTeam({ roles: ['PM01'] });
  team.drop('ADMIN', 'PM01', '\x1b]52;c;eA==\x07 \x9b2J');
  for (const args of [['show', '001'], ['tickets'], ['show', '001', '--json']]) {
    const { stdout } = await team.cli(args);
    expect(stdout).toContain(']52;c;');
    expect(stdout).not.toMatch(/[\x1b\x07\x9b]/);
  }
});
