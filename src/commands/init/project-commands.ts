import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

const TRIAL_MS = 120_000;

/** A file, what it must hold, and the command that this implies. The first that fits wins. */
type Signs = [file: string, holds: RegExp, command: string][];

const TESTS: Signs = [
  ['pnpm-lock.yaml', /^/, 'pnpm test'],
  ['yarn.lock', /^/, 'yarn test'],
  ['package.json', /"test"\s*:\s*"(?!echo )/, 'npm test'],
  ['Cargo.toml', /^/, 'cargo test'],
  ['go.mod', /^/, 'go test ./...'],
  ['pytest.ini', /^/, 'pytest'],
  ['pyproject.toml', /pytest/, 'pytest'],
  ['gradlew', /^/, './gradlew test'],
  ['pom.xml', /^/, 'mvn test'],
  ['Makefile', /^test *:/m, 'make test'],
];

const SETUPS: Signs = [
  ['pnpm-lock.yaml', /^/, 'pnpm install --frozen-lockfile'],
  ['yarn.lock', /^/, 'yarn install'],
  ['package-lock.json', /^/, 'npm ci'],
  ['uv.lock', /^/, 'uv sync'],
];

/** The project's own commands, where its files show them: to test it, and to prepare a new checkout of it. */
export function findCommands(root: string): { test?: string; setup?: string } {
  const first = (signs: Signs): string | undefined =>
    signs.find(
      ([file, holds]) => existsSync(join(root, file)) && holds.test(readFileSync(join(root, file), 'utf8')),
    )?.[2];
  return { test: first(TESTS), setup: first(SETUPS) };
}

/** Why a command would make a poor check, or null. One that fails already would fail every task. */
export async function tryTestCommand(root: string, command: string): Promise<string | null> {
  // With CI set, test runners do not stay to watch for changes.
  const trial = execa(command, {
    shell: true,
    cwd: root,
    env: { CI: '1' },
    stdio: 'ignore',
    detached: true,
    reject: false,
  });
  const stop = (): void => {
    if (trial.pid && trial.exitCode === null) process.kill(-trial.pid, 'SIGKILL');
  };
  const limit = setTimeout(stop, TRIAL_MS);
  // Ctrl-C skips the trial, and nothing else.
  process.once('SIGINT', stop);
  const { failed, signal } = await trial;
  clearTimeout(limit);
  process.off('SIGINT', stop);
  return signal ? 'it did not finish' : failed ? 'it fails already' : null;
}
