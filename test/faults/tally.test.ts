import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { tally } from './tally.ts';

test.runIf(process.platform === 'linux')('a process counts as left only if it is alive and of this test', async () => {
  const [left, ended, other] = [{ FAULT_SEED: '1' }, { FAULT_SEED: '1' }, {}].map((env) => {
    const child = spawn(process.execPath, ['-e', 'console.log(); setInterval(() => {}, 1000)'], { env });
    onTestFinished(() => void child.kill());
    return child;
  });
  await Promise.all([left, ended, other].map(({ stdout }) => once(stdout, 'data')));
  ended.kill();
  await once(ended, 'exit');
  // Outside a container, process 2 is a kernel thread.
  const log = [left.pid, ended.pid, other.pid, 2].map((daemon) => ({ daemon }));
  expect(tally([], { DEV01: log }, []).harm.processesLeft).toEqual([left.pid]);
});
