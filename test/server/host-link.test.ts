import { expect, test } from 'vitest';
import { clockOffset } from '../../src/server/host-link.ts';

test.each([
  ['the same clock', 1005, 0],
  ['a clock that is behind', 400, 600],
  ['a clock that is ahead', 5010, -4000],
])('a host with %s', (_, hostTime, offset) => {
  expect(clockOffset(1000, hostTime, 1010)).toBe(offset);
});
