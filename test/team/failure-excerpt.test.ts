import { join } from 'node:path';
import { expect, test } from 'vitest';
import { failureExcerpt } from '../../src/team/failure-excerpt.ts';
import { scratch } from '../support/scratch.ts';

const excerptOf = (lines: string[]) => failureExcerpt(join(scratch({ log: `${lines.join('\n')}\n` }), 'log'));
const passes = (count: number) => Array.from({ length: count }, (_, index) => `ok ${index + 1} - passes`);

test('the one failure far from the end comes first, with its report and the end', async () => {
  const noise = ['Error: logged by a test that passes', 'not ok 2 - later # TODO', ...passes(10)];
  const excerpt = await excerptOf([...noise, 'not ok 11 - adds', '  expected: 3', ...passes(1781), '# fail 1']);
  expect(excerpt).toMatch(/^Line 13 of 1796:\n\n {4}not ok 11 - adds\n {6}expected: 3\n\nThe end of its output:/);
  expect(excerpt).toMatch(/# fail 1$/);
  expect(excerpt).not.toMatch(/logged|TODO/);
});

test.each([
  ' \x1b[31mFAIL\x1b[0m  test/a.test.ts > adds',
  '✖ adds (1.2ms)',
  '  ● sum › adds',
  '--- FAIL: TestAdd (0.00s)',
  '____________ test_add ____________',
  '---- tests::adds stdout ----',
  'error[E0425]: cannot find value `x` in this scope',
  "src/a.ts(3,1): error TS2304: Cannot find name 'x'.",
  'sh: 1: vitest: not found',
  'TypeError: x is not a function',
])('finds %j', async (line) => {
  expect(await excerptOf(['start', line, ...passes(100)])).toMatch(/^Line 2 of 102:/);
});

test('shows no line twice, and stays short and inert whatever the log holds', async () => {
  expect(await excerptOf(['not ok 1', 'why'])).toBe('Line 1 of 2:\n\n    not ok 1\n    why');
  expect(await excerptOf(['it broke\x07'])).toBe('The end of its output:\n\n    it broke␇');
  expect((await excerptOf(Array(500).fill(`not ok ${'x'.repeat(5000)}`))).length).toBeLessThan(12_000);
});
