import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/sandbox.ts';

/** The files and packages that these files load at their start, and those that they would load later. */
async function loadedBy(...entryPoints: string[]) {
  const { metafile } = await build({
    entryPoints,
    absWorkingDir: REPOSITORY,
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    outdir: 'unused',
    write: false,
    metafile: true,
  });
  const atStart = new Set(entryPoints);
  const later = [];
  for (const file of atStart) {
    for (const { path, kind } of metafile.inputs[file]?.imports ?? []) {
      if (kind === 'import-statement') atStart.add(path);
      else later.push(`${file} loads ${path}`);
    }
  }
  return { packages: [...atStart].filter((path) => !/^(src\/|node:)/.test(path)).sort(), later };
}

test('the thread that carries keys has no Ink, and loads nothing later', async () => {
  expect(await loadedBy('src/tui/run.ts')).toEqual({ packages: expect.not.arrayContaining(['ink']), later: [] });
});

test('attaching to a running team loads no parser and no command, each of which delays the first frame', async () => {
  const [command, ui] = await Promise.all([
    loadedBy('src/cli/main.ts', 'src/tui/run.ts'),
    loadedBy('src/tui/ui-thread.ts'),
  ]);

  expect(ui.packages).toContain('ink');
  expect(ui.later).toEqual([]);
  const slow = ['zod', 'yaml', 'execa', 'commander'];
  expect([...command.packages, ...ui.packages].filter((name) => slow.includes(name))).toEqual([]);
});
