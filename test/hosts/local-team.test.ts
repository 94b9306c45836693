import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/sandbox.ts';

test('a team with no host loads none of the code that reaches one', () => {
  const source = join(REPOSITORY, 'src');
  const loaded = new Set(['cli/main.ts', 'cli/program.ts', 'host/host.ts', 'server/server.ts']);
  for (const file of loaded) {
    const imports = readFileSync(join(source, file), 'utf8').matchAll(
      /^(?:import|export) (?!type )[^;]*?'(\.[^']+\.tsx?)';/gm,
    );
    for (const [, path] of imports) loaded.add(relative(source, join(source, dirname(file), path)));
  }
  const aboutHosts = [...loaded].filter((file) => /^(?:features\/hosts\/|host\/remote-|api\/link)/.test(file));
  expect(aboutHosts.sort()).toEqual(
    ['history', 'hosts-in-use', 'index', 'relocation'].map((name) => `features/hosts/${name}.ts`),
  );
});
