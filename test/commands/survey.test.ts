import { expect, test } from 'vitest';
import { survey } from '../../src/commands/init/survey.ts';
import { makeRepository } from '../git/repository.ts';
import { scratch } from '../support/scratch.ts';

const PACKAGE = '{ "scripts": { "test": "vitest" }, "devDependencies": { "vitest": "4" } }';
const VENV = "python3 -m venv .venv && echo '*' > .venv/.gitignore";

test.each([
  [{ 'package.json': `\ufeff${PACKAGE}`, 'package-lock.json': '' }, ['npm ci'], 'npm test'],
  [{ 'package.json': PACKAGE }, ['npm install --no-package-lock'], 'npm test'],
  [{ 'package.json': PACKAGE, 'pnpm-lock.yaml': '' }, ['pnpm install --frozen-lockfile'], 'pnpm test'],
  [{ 'package.json': '{ "scripts": { "test": "echo \\"Error: no test specified\\" && exit 1" } }' }, [], undefined],
  [{ 'package.json': '{ not json', Makefile: 'test: build\n' }, [], 'make test'],
  [{ 'go.mod': '' }, ['go mod download'], 'go test ./...'],
  [{ 'Cargo.toml': '[workspace]', 'Cargo.lock': '' }, ['cargo fetch --locked'], 'cargo test --workspace'],
  [
    { 'uv.lock': '', 'pyproject.toml': '[project.optional-dependencies]\ntest = ["pytest"]' },
    ['uv sync --frozen --extra test'],
    'uv run pytest',
  ],
  [
    { 'requirements.txt': 'flask\npytest', 'src/app.py': '' },
    [VENV, '.venv/bin/pip install -r requirements.txt pytest'],
    'PYTHONPATH=src .venv/bin/python -m pytest',
  ],
  [
    { 'pyproject.toml': '[build-system]\n[project]\ndependencies = ["a"]\noptional-dependencies.dev = ["pytest"]' },
    [VENV, ".venv/bin/pip install -e '.[dev]' pytest"],
    '.venv/bin/python -m pytest',
  ],
])('the commands of %j', async (files, setup, check) => {
  expect((await survey(scratch(files))).recipes[0]).toMatchObject({ setup, check });
});

test('only what is committed counts, and ignored .env files are copied', async () => {
  const { top, write } = await makeRepository({ 'package.json': PACKAGE, '.gitignore': '.env\npackage-lock.json\n' });
  write({ 'package-lock.json': '{}', '.env': '' });
  expect(await survey(top)).toMatchObject({
    conditions: ['git'],
    recipes: [{ setup: ['npm install --no-package-lock'], copy: ['.env*'] }],
  });
});

test.each([
  [{ 'fly.toml': '' }, ['deploys']],
  [{ '.github/workflows/deploy-site.yml': '' }, ['deploys']],
  [{ 'package.json': '{ "scripts": { "deploy:prod": "x" } }' }, ['deploys']],
  [{ Dockerfile: '', '.github/workflows/test.yml': '', 'deployment-notes.md': '' }, []],
])('whether %j deploys', async (files, conditions) => {
  expect((await survey(scratch(files))).conditions).toEqual(conditions);
});
