import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import which from 'which';
import { parse, stringify } from 'yaml';
import { initRepository } from '../git/repository.ts';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';
import { writeFiles } from '../support/scratch.ts';

// Each project's test needs something that only its setup or its compiler makes, and none needs a network.

const NODE = {
  '.gitignore': 'node_modules\n',
  'package.json': JSON.stringify({
    name: 'shop',
    scripts: { test: 'node test.js' },
    dependencies: { sum: 'file:sum' },
  }),
  'sum/package.json': '{ "name": "sum", "version": "1.0.0" }',
  'sum/index.js': 'module.exports = (a, b) => a + b;',
  'test.js': "require('assert').equal(require('sum')(1, 2), 3);",
};

const PROJECTS = {
  npm: { files: NODE, lock: 'npm install --package-lock-only', setup: ['npm ci'] },
  pnpm: { files: NODE, lock: 'pnpm install --lockfile-only', setup: ['pnpm install --frozen-lockfile'] },
  python: {
    files: {
      '.gitignore': '__pycache__\n',
      'pyproject.toml': '[project]\nname = "shop"\n',
      'src/shop.py': 'TOTAL = 3\n',
      'tests/test_shop.py':
        'import unittest, shop\nclass Shop(unittest.TestCase):\n  def test_total(self): self.assertEqual(shop.TOTAL, 3)\n',
    },
    lock: 'true',
    setup: [],
  },
  go: {
    files: {
      'go.mod': 'module shop\n\ngo 1.18\n',
      'shop_test.go': 'package shop\nimport "testing"\nfunc TestShop(t *testing.T) {}\n',
    },
    lock: 'true',
    setup: ['go mod download'],
  },
  rust: {
    files: {
      '.gitignore': 'target\n',
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\n',
      'src/lib.rs': '#[test]\nfn adds() { assert_eq!(1 + 2, 3); }\n',
    },
    lock: 'cargo generate-lockfile --offline',
    setup: ['cargo fetch --locked'],
  },
};

async function initIn({ files, lock }: { files: Record<string, string>; lock: string }) {
  const box = sandbox();
  for (const tool of ['npm', 'cargo', 'rustc', 'rustdoc']) {
    if (!existsSync(join(box.bin, tool))) symlinkSync(which.sync(tool), join(box.bin, tool));
  }
  symlinkSync(join(REPOSITORY, 'test/system/tools/node_modules/.bin/pnpm'), join(box.bin, 'pnpm'));
  const SCRIPT_DIR = join(box.base, 'scripts');
  mkdirSync(SCRIPT_DIR);
  Object.assign(box.env, { SCRIPT_DIR, RUSTUP_HOME: join(homedir(), '.rustup'), npm_config_offline: 'true' });
  writeFiles(box.root, files);
  await execa(lock, { shell: true, cwd: box.root, env: box.env, extendEnv: false });
  const git = initRepository(box.root);
  const { notes } = await box.json('init');

  const file = join(box.root, '.agentteamrc');
  const config = parse(readFileSync(file, 'utf8'));
  const doctor = async (changes = {}) => {
    const roles = { DEV01: { check: config.roles.DEV01.check } };
    const agents = { scripted: SCRIPTED_AGENT };
    writeFileSync(
      file,
      stringify({ ...config, roles, workflows: {}, allow: [], agent: 'scripted', agents, ...changes }),
    );
    const { stdout } = await box.cli(['doctor', '--json']);
    return JSON.parse(stdout).filter(({ check }) => check === 'setup' || check === 'check');
  };
  return { config, notes, doctor, git };
}

test.each(Object.keys(PROJECTS))('what init writes works at once on a %s project', async (name) => {
  const { config, notes, doctor, git } = await initIn(PROJECTS[name]);
  expect(notes).toEqual([expect.stringContaining('passes, so it is the check')]);
  expect(config).toMatchObject({ isolation: 'worktree', setup: PROJECTS[name].setup });
  expect((await doctor()).map(({ result }) => result)).toEqual(['ok', 'ok']);
  expect(git('status', '--porcelain', '--ignored', '--', '.', ':!ai_team')).toBe('?? .agentteamrc');
  expect(git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('doctor finds a check that lacks its setup, and a setup that fails', async () => {
  const { doctor } = await initIn(PROJECTS.npm);
  const [, check] = await doctor({ setup: [] });
  expect(check).toMatchObject({
    result: 'failed',
    detail: expect.stringMatching(/no `setup`.*Cannot find module 'sum'/s),
  });
  expect(await doctor({ setup: 'exit 3' })).toMatchObject([
    { result: 'failed', detail: expect.stringContaining('exit code 3') },
  ]);
});
