import { expect, test } from 'vitest';
import { truncate } from '../../src/support/text.ts';

test.for([
  ['abc', 'abc'],
  ['abcd', 'abc…'],
  ['😀😀😀', '😀😀😀'],
  ['😀😀😀😀', '😀😀😀…'],
  ['ab😀cdefgh', 'ab😀…'],
])('%s is truncated to three whole characters', ([text, expected]) => {
  expect(truncate(text, 3)).toBe(expected);
});
