import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../../src/terminal/processes.ts';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { writeFiles } from '../support/scratch.ts';
import { makeTeam } from '../support/team.ts';

test("doctor starts each role's agent, says what it read and why, types nothing and leaves nothing running", async () => {
  const team = makeTeam({
    roles: { PM01: { fallback: 'gemini' }, DEV01: { agent: 'codex' }, QA01: { agent: 'broken', model: 'big' } },
    config: { agents: { broken: { command: ['sh', '-c', 'echo no such key; exit 3'] } } },
  });
  const { exitCode, stdout } = await team.cli(['doctor']);
  expect(exitCode).toBe(1);
  for (const check of ['node', 'pty', 'git', 'config', 'folders'])
    expect(stdout).toMatch(new RegExp(`^ok +${check} `, 'm'));
  expect(stdout).toMatch(/^ok +PM01 +scripted is idle: it is at rest and shows/m);
  expect(stdout).toMatch(/^failed +DEV01 +codex is exited: .*not found.*npm install -g @openai\/codex/m);
  expect(stdout).toMatch(/^failed +QA01 +broken is exited: it ended with exit code 3\n +\| no such key/m);
  expect(stdout).toMatch(/^failed +PM01 +its fallback gemini is exited: .*not found/m);
  expect(stdout).toMatch(/^warning +QA01 +broken is not told of model/m);
  expect(team.role('PM01').prompts).toEqual([]);
  expect(isRunning(team.role('PM01').pid)).toBe(false);
});

test('doctor asks a running team rather than starting its agents again, and names a fault in the config', async () => {
  const team = makeTeam({ roles: ['PM01'] });
  await team.json('up');
  await team.waitForState('PM01', 'idle');
  await team.role('PM01').order({ set: { mode: 'dialog' } });
  await team.waitForState('PM01', 'asking');
  expect((await team.json('doctor')).at(-1)).toMatchObject({ check: 'PM01', result: 'warning', state: 'asking' });
  expect(team.role('PM01').values('started')).toHaveLength(1);

  writeFiles(team.root, { '.agentteamrc': 'roles: { PM01: { agnet: claude } }' });
  const { exitCode, stdout } = await team.cli(['doctor']);
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/^failed +config .*agnet/m)]);
});

test('doctor waits for the roles of a team that has only just been started', async () => {
  const slow = { ...SCRIPTED_AGENT, command: ['sh', '-c', 'sleep 3; exec "$@"', 'sh', ...SCRIPTED_AGENT.command] };
  const team = makeTeam({ roles: { PM01: { agent: 'slow' } }, config: { agents: { slow } } });
  await team.json('up');
  expect((await team.json('doctor')).at(-1)).toMatchObject({ check: 'PM01', result: 'ok', state: 'idle' });
});

test("doctor compares each agent's version with those tested, and git's with what undo needs", async () => {
  const team = makeTeam({
    roles: { A: { agent: 'opencode' }, B: { agent: 'claude', fallback: 'gemini' }, C: { agent: 'codex' } },
  });
  const says = { opencode: '1.18.3', claude: '2.1.100 (Claude Code)', gemini: '10.0.0', git: 'git version 2.34.1' };
  for (const [program, version] of Object.entries(says)) {
    rmSync(join(team.bin, program), { force: true });
    writeFileSync(join(team.bin, program), `#!/bin/sh\n[ "$1" = --version ] && echo '${version}'\n`, { mode: 0o755 });
  }
  const { stdout } = await team.cli(['doctor']);
  expect(stdout).toMatch(/^warning +git +2\.34\.1 is too old for undo and merge\. Install git 2\.38/m);
  expect(stdout).toMatch(/^failed +opencode +1\.18\.3: this is opencode-ai 1\.x.*@opencode\/cli/m);
  expect(stdout).toMatch(/^warning +claude +2\.1\.100 is older than any tested/m);
  expect(stdout).toMatch(/^ok +gemini +10\.0\.0 is newer than any tested/m);
  expect(stdout).not.toMatch(/^\w+ +codex /m);
});
