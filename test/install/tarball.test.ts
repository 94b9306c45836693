import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { watchDemo } from '../support/demo.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { scratch } from '../support/scratch.ts';
import { install, NPMS } from './install.ts';

test.for(NPMS)('installed by %s from a packed tarball, the demo runs', async (npm) => {
  const folder = scratch();
  const { stdout } = await execa('npm', ['pack', '--silent', '--pack-destination', folder], { cwd: REPOSITORY });
  const { command, compiled } = await install(npm, join(folder, stdout));
  expect(compiled).toBe(true);
  await watchDemo(command);
});
