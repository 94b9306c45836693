import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scaffold } from '../../src/commands/init/scaffold.ts';
import { instructionsFor } from '../../src/config/instructions.ts';
import { hasSection } from '../../src/features/checks/verifiers.ts';
import { loadProject } from '../../src/features/load.ts';
import { rememberDecision } from '../../src/features/memory/memories.ts';
import { scratch } from '../support/scratch.ts';

test.each([
  ['{ id: a, role: DEV01, needs: b }, { id: b, role: DEV01 }', 'a waits for itself, in a cycle'],
  ['{ id: a, role: DEV1 }', 'there is no role DEV1. Did you mean DEV01?'],
  ['{ id: build, role: DEV01 }, { id: b, role: DEV01, on_fail: biuld }', 'there is no step biuld. Did you mean build?'],
  ['{ id: a, role: DEV01, reads: b }, { id: b, role: DEV01 }', 'b does not come before a'],
  ['{ id: a, role: DEV01 }, { id: a, role: DEV01, needs: [] }', 'there are two steps named a'],
  ['{ id: a }', 'a step needs a role'],
  ['{ id: a, role: DEV01, onfail: a }', 'unknown key. Did you mean on_fail?'],
])('the steps %s are a config error', (steps, message) => {
  const root = scratch({ '.agentteamrc': `roles: { DEV01 }\nworkflows:\n  feature:\n    steps: [${steps}]\n` });
  expect(() => loadProject(root)).toThrow(new RegExp(`:4: workflows.feature.steps.*${message.replace('?', '\\?')}`));
});

test.each([
  ['## Files', true],
  ['### 1. files changed', true],
  ['- **Files**: one', true],
  ['## Filesystem', false],
  ['The Files are many', false],
])('%j has the section Files: %s', (body, has) => expect(hasSection(body, 'Files')).toBe(has));

test('instructions take YAML roles, files from other tools, rules and an index of the memories', () => {
  const project = loadProject(
    scratch({
      '.agentteamrc':
        'rules: .cursor/rules.mdc\nroles:\n  DEV01: { prompt: [dev.yaml, .claude/agents/dev.md], check: make test }',
      'dev.yaml': 'identity: A careful builder\nforbidden: [Deploying, Guessing]\n',
      '.claude/agents/dev.md': '---\nname: dev\ntools: Read\n---\nPrefer small changes.\n',
      '.cursor/rules.mdc': '---\nglobs: *.ts\n---\nUse tabs.\n',
    }),
  );
  rememberDecision(project.workspace, 'ADMIN', 'Sessions live in Redis');
  const text = instructionsFor(project, project.roles[0]);

  expect(text).toMatch(
    /^## Who you are\n\nA careful builder\n\n## What you must not do\n\n- Deploying\n- Guessing\n\nPrefer small changes.\n\nUse tabs./,
  );
  expect(text).toContain('`make test` is run');
  expect(text).toContain('- ai_team/memories/decisions.md: Decisions');
  expect(text).not.toContain('Redis');
});

test('a team of your own is copied from its path, and a broken one leaves nothing', () => {
  const team = scratch({
    'team.yaml': 'roles:\n  CHEF: { prompt: ai_team/chef.md }\n',
    'chef.md': 'Cook.\n',
    'project/menu.txt': 'Soup\n',
  });
  expect(scaffold(scratch(), team, 'claude').created.sort()).toEqual([
    '.agentteamrc',
    'ai_team/chef.md',
    'ai_team/rules.md',
    'menu.txt',
  ]);

  const root = scratch();
  expect(() => scaffold(root, scratch({ 'team.yaml': 'rolls: {}' }), 'claude')).toThrow('Did you mean roles?');
  expect(readdirSync(root)).toEqual([]);
});
