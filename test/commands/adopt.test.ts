import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { adopt } from '../../src/commands/init/adopt.ts';
import { roleIds } from '../../src/config/project.ts';
import { loadProject } from '../../src/features/load.ts';
import { scratch } from '../support/scratch.ts';

const project = (...files: string[]) => scratch(Object.fromEntries(files.map((file) => [file, `# ${file}\n`])));

test('a workspace is adopted with the roles that its tickets use, and their files', () => {
  const root = project(
    ...[
      'tasks/TASK-20260105-001-PM-to-DEV.md',
      'tasks/TASK-20260105-002-PM01-to-QA01.md',
      'tasks/TASK-20260105-003-ADMIN01-to-PM01.md',
      'reports/TASK-20260105-001-PHASE2-DEV01-to-PM01.md',
      'PM-01.en.md',
      'PM-01.md',
      'PM-01-Work-Standards.md',
      'DEV-01.en.md',
      'OPS-01.md',
      'TEAM-OPERATING-RULES.md',
    ].map((file) => `Docs/agents/${file}`),
  );
  const within = (...files: string[]) => [...files, 'TEAM-OPERATING-RULES.md'].map((file) => `Docs/agents/${file}`);

  expect(adopt(root, 'codex')).toMatchObject({
    workspace: 'Docs/agents',
    roles: [
      { id: 'PM01', prompt: within('PM-01.md', 'PM-01-Work-Standards.md') },
      { id: 'DEV01', prompt: within('DEV-01.en.md') },
      { id: 'QA01', prompt: within() },
    ],
  });
  expect(loadProject(root).workspace.replies).toBe(join(root, 'Docs/agents/reports'));
  expect(existsSync(join(root, 'ai_team'))).toBe(false);
});

test('the workspace that has the tickets is chosen, and a config is never replaced', () => {
  const root = project('docs/agents/tasks/README.md', 'fcop/_lifecycle/done/TASK-20260105-001-ADMIN-to-ME-a-to-b.md');
  expect(adopt(root, 'codex')).toMatchObject({ workspace: 'fcop', created: ['.agentteamrc'] });
  expect(roleIds(loadProject(root))).toEqual(['ME']);

  const config = readFileSync(join(root, '.agentteamrc'), 'utf8');
  expect(adopt(root, 'gemini')).toMatchObject({ created: [], kept: ['.agentteamrc'] });
  expect(readFileSync(join(root, '.agentteamrc'), 'utf8')).toBe(config);
});

test('a folder that only has the name of a workspace is not adopted', () => {
  expect(adopt(project('docs/agents/overview.md', 'docs/agents/tasks/how-to-write-one.md'), 'codex')).toBeNull();
});
