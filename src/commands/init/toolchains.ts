import { execa } from 'execa';
import { parse as parseJson } from 'jsonc-parser';
import { quote } from 'shlex';
import { parse as parseToml } from 'smol-toml';

/** The files and folders at the top of a project. The text of one that is absent is empty. */
export interface ProjectFiles {
  has(name: string): boolean;
  text(name: string): string;
}

export interface Commands {
  setup: string[];
  check?: string;
  /** Caches that its tools keep right by themselves, and that are slow to fill again. */
  keep: string[];
}

/** A lockfile, the package manager that it belongs to, and the command that installs exactly what it says. */
const NODE_LOCKFILES: [file: string, manager: string, install: string][] = [
  ['pnpm-lock.yaml', 'pnpm', 'pnpm install --frozen-lockfile'],
  ['yarn.lock', 'yarn', 'yarn install --frozen-lockfile'],
  ['bun.lock', 'bun run', 'bun install --frozen-lockfile'],
  ['bun.lockb', 'bun run', 'bun install --frozen-lockfile'],
  ['package-lock.json', 'npm', 'npm ci'],
  ['npm-shrinkwrap.json', 'npm', 'npm ci'],
];

const OTHER_TESTS: [file: string, holds: RegExp, command: string][] = [
  ['gradlew', /./, './gradlew test'],
  ['pom.xml', /./, 'mvn test'],
  ['Makefile', /^test *:/m, 'make test'],
];

const REQUIREMENTS = ['requirements.txt', 'requirements-dev.txt', 'dev-requirements.txt', 'requirements-test.txt'];
/** What an extra or a dependency group that the tests need is called. */
const TEST_GROUPS = ['dev', 'test', 'tests', 'testing'];

/** The ways to install and test a project, the likeliest first. One with several languages installs for each. */
export async function commandsFor(files: ProjectFiles): Promise<Commands[]> {
  const others = [node(files), rust(files), go(files)].filter((commands) => commands !== null);
  const fallback = OTHER_TESTS.find(([file, holds]) => holds.test(files.text(file)))?.[2];
  const ways = await python(files);
  return (ways.length > 0 ? ways.map((way) => [...others, way]) : [others]).map((all) => ({
    setup: all.flatMap(({ setup }) => setup),
    check: all.find(({ check }) => check)?.check ?? fallback,
    keep: all.flatMap(({ keep }) => keep),
  }));
}

function node({ has, text }: ProjectFiles): Commands | null {
  const { scripts, dependencies, devDependencies, workspaces, packageManager } = parseJson(text('package.json')) ?? {};
  const locked = NODE_LOCKFILES.find(([file]) => has(file));
  if (!locked && !has('package.json')) return null;
  const isPnpm = has('pnpm-workspace.yaml') || String(packageManager).startsWith('pnpm@');
  const unlocked = isPnpm ? ['pnpm', 'pnpm install --no-lockfile'] : ['npm', 'npm install --no-package-lock'];
  const [manager, install = ''] = locked?.slice(1) ?? unlocked;
  const needsInstall =
    locked || isPnpm || workspaces || Object.keys({ ...dependencies, ...devDependencies }).length > 0;
  // `npm init` writes a script that only says that there are no tests.
  const hasTests = typeof scripts?.test === 'string' && !/^echo [^&;]*(?:&& exit \d)?$/.test(scripts.test);
  return { setup: needsInstall ? [install] : [], check: hasTests ? `${manager} test` : undefined, keep: [] };
}

function rust({ has, text }: ProjectFiles): Commands | null {
  if (!has('Cargo.toml')) return null;
  const check = /^\[workspace\]/m.test(text('Cargo.toml')) ? 'cargo test --workspace' : 'cargo test';
  return { setup: [has('Cargo.lock') ? 'cargo fetch --locked' : 'cargo fetch'], check, keep: ['target'] };
}

function go({ has }: ProjectFiles): Commands | null {
  return has('go.mod') ? { setup: has('vendor') ? [] : ['go mod download'], check: 'go test ./...', keep: [] } : null;
}

interface Pyproject {
  project?: { dependencies?: string[]; 'optional-dependencies'?: Record<string, unknown> };
  'dependency-groups'?: Record<string, unknown[]>;
  'build-system'?: unknown;
}

async function python(files: ProjectFiles): Promise<Commands[]> {
  const { has, text } = files;
  const manifests = ['pyproject.toml', 'setup.py', 'setup.cfg', 'Pipfile', 'pytest.ini', 'tox.ini', ...REQUIREMENTS];
  if (!manifests.some(has)) return [];
  const usesPytest = has('pytest.ini') || has('conftest.py') || manifests.some((name) => /pytest/.test(text(name)));
  const pyproject = pyprojectOf(files);
  const extras = TEST_GROUPS.filter((name) => pyproject.project?.['optional-dependencies']?.[name]);
  const hasTests = usesPytest || has('tests') || has('test');
  const unittest = has('manage.py') ? 'manage.py test' : `-m unittest discover${has('tests') ? ' -s tests' : ''}`;
  const way = (setup: string[], check: string): Commands => ({
    setup,
    check: hasTests || has('manage.py') ? check : undefined,
    keep: [],
  });
  const through = (manager: string): string => `${manager} run ${usesPytest ? 'pytest' : `python ${unittest}`}`;

  if (has('uv.lock'))
    return [way([['uv sync --frozen', ...extras.map((name) => `--extra ${name}`)].join(' ')], through('uv'))];
  if (has('poetry.lock')) return [way(['poetry install'], through('poetry'))];
  if (has('pdm.lock')) return [way(['pdm sync'], through('pdm'))];
  if (has('Pipfile.lock')) return [way(['pipenv sync --dev'], through('pipenv'))];

  // pytest also runs what was written for unittest, which would find none of pytest's own tests and pass.
  const prefersPytest = usesPytest || !has('manage.py');
  const hasPytest = !(await execa('python3', ['-c', 'import pytest'], { reject: false })).failed;
  // Without this, an editable install would have the tests import the person's checkout.
  const path = has('src') ? 'PYTHONPATH=src ' : '';
  const installed = way([], `${path}python3 ${usesPytest || (prefersPytest && hasPytest) ? '-m pytest' : unittest}`);

  const isPackage = Boolean(pyproject['build-system']) || has('setup.py');
  const groups = TEST_GROUPS.flatMap((name) => pyproject['dependency-groups']?.[name] ?? []);
  const packages = [
    ...REQUIREMENTS.filter(has).flatMap((name) => ['-r', name]),
    ...(isPackage
      ? ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.']
      : (pyproject.project?.dependencies ?? [])),
    ...groups.filter((item) => typeof item === 'string'),
    ...(prefersPytest ? ['pytest'] : []),
  ];
  const own = way(
    ["python3 -m venv .venv && echo '*' > .venv/.gitignore", `.venv/bin/pip install ${packages.map(quote).join(' ')}`],
    `${isPackage ? '' : path}.venv/bin/python ${prefersPytest ? '-m pytest' : unittest}`,
  );
  const declares = REQUIREMENTS.some(has) || has('setup.py') || Boolean(pyproject.project?.dependencies?.length);
  return declares || (usesPytest && !hasPytest) ? [own, installed] : [installed, own];
}

function pyprojectOf({ text }: ProjectFiles): Pyproject {
  try {
    return parseToml(text('pyproject.toml')) as Pyproject;
  } catch {
    // Its own tools will say what is wrong with it.
    return {};
  }
}
