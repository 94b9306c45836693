import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { instructionsFor } from '../../src/config/instructions.ts';
import { loadProject } from '../../src/features/load.ts';
import { filesIn, initRepository } from '../git/repository.ts';
import { AGENTTEAM, sandbox } from '../support/sandbox.ts';
import { writeFiles } from '../support/scratch.ts';
import { openScreen } from '../support/screen.ts';

test('init writes a team that loads, and overwrites nothing', async () => {
  const box = sandbox();
  writeFileSync(join(box.bin, 'claude'), '', { mode: 0o755 });
  writeFiles(box.root, { 'ai_team/roles/QA-01.md': 'My own tester\n' });

  expect(await box.json('init')).toMatchObject({ agent: 'claude', advice: null, kept: ['ai_team/roles/QA-01.md'] });
  const project = loadProject(box.root);
  expect(project.roles.map(({ id }) => id)).toEqual(['PM01', 'DEV01', 'OPS01', 'QA01']);
  expect(instructionsFor(project, project.roles[3])).toMatch(/^My own tester.*# Team rules.*You are QA01/s);
  expect((await box.json('init')).created).toEqual([]);
});

test('tui offers init, which says how to get an agent', async () => {
  const box = sandbox();
  const screen = openScreen({ command: AGENTTEAM, cwd: box.root, env: box.env });
  await screen.waitFor('Run `agentteam init`');
  screen.press('y', 'Enter');
  await screen.ended();

  expect(screen.text()).toMatch(/No coding agent is installed.*npm install -g.*agentteam demo/s);
  expect(readFileSync(join(box.root, '.agentteamrc'), 'utf8')).toContain('PM01');
});

test('init makes the project’s tests the check only if they pass, and prepares worktrees from its lockfile', async () => {
  const init = async (recipe, ...args) => {
    const box = sandbox();
    writeFiles(box.root, { Makefile: 'test:\n', 'package-lock.json': '{}' });
    writeFileSync(join(box.bin, 'make'), `#!/bin/sh\n${recipe}\n`, { mode: 0o755 });
    const { notes } = await box.json('init', ...args);
    return { notes: notes.join(' '), ...loadProject(box.root).config };
  };
  const [passing, failing, given] = await Promise.all([
    init('exit 0', '--team', 'studio'),
    init('exit 1'),
    init('exit 1', '--check', 'lint --rules "a, b" && echo $& #1'),
  ]);
  expect(passing).toMatchObject({ allow: ['make test'], setup: ['npm ci'], roles: { BE01: { check: ['make test'] } } });
  expect(passing.notes).toContain('need a commit');
  expect(failing).toMatchObject({ allow: [], roles: { DEV01: { check: [] } } });
  expect(failing.notes).toContain('it fails already');
  expect(given.roles.DEV01.check).toEqual(['lint --rules "a, b" && echo $& #1']);
});

test('in a repository init writes a pool in worktrees, and deploy steps only if the project deploys', async () => {
  const init = async (files) => {
    const box = sandbox();
    writeFiles(box.root, files);
    initRepository(box.root);
    await box.json('init');
    return { ...loadProject(box.root), text: readFileSync(join(box.root, '.agentteamrc'), 'utf8') };
  };
  const [library, site] = await Promise.all([init({}), init({ 'fly.toml': '' })]);
  expect(library.roles.map(({ id }) => id)).toEqual(['PM01', 'DEV01', 'DEV02', 'DEV03', 'OPS01', 'QA01']);
  expect(library.config).toMatchObject({ isolation: 'worktree', limits: { checks: 1 }, workflows: { solo: {} } });
  const steps = ({ config }) => config.workflows.feature.steps.map(({ id }) => id).join(' ');
  expect([library, site].map(steps)).toEqual(['build review test accept', 'build review deploy test accept']);
  expect(library.text + site.text).not.toContain('#if');
});

test('init over another team changes nothing, and says how to switch', async () => {
  const box = sandbox();
  await box.json('init');
  const before = filesIn(box.root);
  const { stdout } = await box.cli(['init', '--team', 'studio']);
  expect(stdout).toMatch(
    /^Nothing was changed: .* PM01, .*\nTo switch, .*`agentteam init --team studio`\. The tickets stay\.$/,
  );
  expect(filesIn(box.root)).toEqual(before);
});
