import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Shell } from '../../src/team/shell.ts';
import { scratch } from '../support/scratch.ts';

const MB = 1024 * 1024;

async function run(command: string) {
  const cwd = scratch();
  const log = join(cwd, 'log');
  const result = await new Shell(cwd, () => {}).run({ command, cwd, env: {}, timeout: 60_000, log });
  return { ...result, log: readFileSync(log, 'latin1') };
}

test('a flood of output keeps both of its ends', async () => {
  const { failure, log } = await run(`echo first; yes | head -c ${40 * MB}; echo last >&2; exit 3`);
  expect(failure).toBe('exit code 3');
  expect([log.slice(0, 8), log.slice(-7)]).toEqual(['first\ny\n', 'y\nlast\n']);
  expect(log.split(`\n[${36 * MB + 11} bytes are left out here]\n`).map(({ length }) => length)).toEqual([
    2 * MB,
    2 * MB,
  ]);
});

test('output within the cap is kept whole and in order, also by way of /dev/stderr', async () => {
  const { log } = await run('echo a; echo b > /dev/stderr; seq 500000; sleep 600 &');
  expect(log === `a\nb\n${Array.from({ length: 500_000 }, (_, index) => `${index + 1}\n`).join('')}`).toBe(true);
});
