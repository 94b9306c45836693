import { execa } from 'execa';
import { expect, test } from 'vitest';
import { watchDemo } from '../support/demo.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { install, NPMS } from './install.ts';

test.for(NPMS)('installed by %s from a git URL, the demo runs from the source', async (npm) => {
  const { stdout: commit } = await execa('git', ['rev-parse', 'HEAD'], { cwd: REPOSITORY });
  const { command, compiled } = await install(npm, '--allow-git=root', `git+file://${REPOSITORY}#${commit}`);
  expect(compiled).toBe(false);
  await watchDemo(command);
});
