import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { initRepository } from '../git/repository.ts';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { writeFiles } from '../support/scratch.ts';
import { makeTeam } from '../support/team.ts';
import { until } from '../support/wait.ts';

/** A folder with no config, on a machine whose `claude` does nothing. */
function project(files: Record<string, string> = {}) {
  const team = makeTeam({ roles: [], files });
  rmSync(join(team.root, '.agentteamrc'));
  const install = () => writeFileSync(join(team.bin, 'claude'), '#!/bin/sh\nexec cat\n', { mode: 0o755 });
  return { ...team, install };
}

test('do needs no init and leaves the checkout alone, and a later init adopts its team in mid-change', async () => {
  const team = project({ Makefile: 'test:\n\tgrep -q right a.txt\n', 'a.txt': 'wrong\n', 'src/b.txt': '' });
  team.install();
  const git = initRepository(team.root);
  writeFiles(team.root, { 'mine.txt': 'uncommitted' });
  const status = () => git('status', '--porcelain', '--ignored', '-uall');

  const { stdout, stderr } = await team.cli(['do', 'Fix the typo', '--json'], { cwd: join(team.root, 'src') });
  expect(stderr).toMatch(/agent +claude\n.*up to 3.*check +make test/s);
  const { id, notes } = JSON.parse(stdout);
  expect(notes).toEqual(['Your uncommitted work is left out: mine.txt.']);

  const file = join(team.root, '.git/agentteam/.agentteamrc');
  const settings = parse(readFileSync(file, 'utf8'));
  writeFileSync(file, stringify({ ...settings, agent: 'scripted', agents: { scripted: SCRIPTED_AGENT } }));
  await team.json('down');
  await team.json('up');
  const dev = team.role('DEV01');
  const [task] = /TASK-[\w-]+/.exec(await dev.waitForPrompt('TASK-'));
  writeFiles(dev.values('cwd').at(-1), { 'a.txt': 'right\n' });
  expect(status()).toBe('?? mine.txt');

  expect((await team.json('init')).notes).toEqual([expect.stringContaining('Adopted the team')]);
  expect(existsSync(file)).toBe(false);
  expect(parse(readFileSync(join(team.root, '.agentteamrc'), 'utf8'))).toMatchObject({
    workspace: 'ai_team',
    agent: 'scripted',
    roles: { PM01: {}, DEV01: { pool: 3, prompt: 'ai_team/roles/DEV-01.md', check: ['make test'] } },
  });
  await dev.waitForPrompt('Resuming');
  const reply = ['reply', task, '--verdict', 'pass', '--body', '## Files\na.txt\n## Risks\nNone'];
  expect((await team.cli(reply, { env: { AGENTTEAM_ROLE: 'DEV01' } })).stderr).toBe('');
  await until(
    async () => (await team.command('changes')).find((change) => change.id === id)?.state === 'ready',
    () => `the change to be ready: ${JSON.stringify(team.journal().slice(-8))}`,
    100,
  );
  await team.json('merge', id);
  expect(git('show', 'HEAD:a.txt')).toBe('right');
});

test("with no config, do takes an agent from the person's own config, and run takes the team that it made", async () => {
  const team = project({ 'a.txt': '', 'feature_list.json': '[{ "id": "F1", "title": "Log in", "passes": false }]' });
  initRepository(team.root);
  const env = { XDG_CONFIG_HOME: join(team.bin, 'config') };
  const agents = { mine: SCRIPTED_AGENT, absent: { command: 'no-such-agent' } };
  writeFiles(env.XDG_CONFIG_HOME, { 'agentteam/config.yaml': stringify({ agents }) });

  expect((await team.cli(['do', 'X', '--agent', 'absent'], { env })).stderr).toContain('no-such-agent is not on PATH');
  expect((await team.cli(['do', 'Fix the typo'], { env })).stderr).toMatch(/agent +mine\n/);
  expect((await team.cli(['run', '--detach', '--jobs', '2'], { env })).exitCode).toBe(0);
  await team.role('DEV02').waitForPrompt('TASK-');
});

test('do says what it lacks, and sets up nothing', async () => {
  const team = project({ 'a.txt': '' });
  const refusal = async (cwd = team.root) => (await team.cli(['do', 'Fix the typo'], { cwd })).stderr;
  expect(await refusal()).toMatch(/git/);
  const git = initRepository(team.root);
  expect(await refusal()).toContain('No coding agent is installed');
  expect(existsSync(join(team.root, '.git/agentteam'))).toBe(false);

  // A repository inside another is a project of its own.
  writeFiles(team.root, { '.git/agentteam/.agentteamrc': 'roles: { DEV01 }' });
  mkdirSync(join(team.root, 'inner'));
  git('init', '-q', 'inner');
  expect(await refusal(join(team.root, 'inner'))).toContain('Make a first commit');
});
