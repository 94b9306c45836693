import { expect, test } from 'vitest';
import { importFaults } from '../../scripts/imports/rules.ts';

function faultsOf(files: Record<string, string>) {
  return importFaults(new Map(Object.entries(files).map(([file, path]) => [file, `import { x } from '${path}';`])));
}

test('a feature may use another through its entry file, and the floors below', () => {
  const files = {
    'features/a/work.ts': '../b/index.ts',
    'features/b/index.ts': '../../git/run.ts',
    'git/run.ts': 'execa',
  };
  expect(faultsOf(files)).toEqual([]);
});

test("an import of another feature's insides is refused", () => {
  expect(faultsOf({ 'features/a/work.ts': '../b/history.ts', 'features/b/history.ts': 'zod' })).toEqual([
    expect.stringContaining('private to that feature'),
  ]);
});

test('a circle between folders is refused, though no files form one', () => {
  const files = { 'git/a.ts': '../config/a.ts', 'config/a.ts': 'zod', 'config/b.ts': '../git/b.ts', 'git/b.ts': 'zod' };
  expect(faultsOf(files)).toEqual(['These folders import each other in a circle: git → config → git.']);
});

test('an import from a higher floor or another process is refused', () => {
  const files = { 'git/a.ts': '../server/a.ts', 'tui/a.ts': '../server/a.ts', 'server/a.ts': 'zod' };
  expect(faultsOf(files)).toEqual([
    expect.stringContaining('higher floor'),
    expect.stringContaining('another process'),
  ]);
});
