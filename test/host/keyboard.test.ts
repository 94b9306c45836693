import { expect, test } from 'vitest';
import { Keyboard } from '../../src/host/keyboard.ts';

test('keys held during a delivery stay held while new ones answer a dialog', () => {
  const written: string[] = [];
  const keyboard = new Keyboard((bytes) => written.push(String(bytes)));
  keyboard.hold();
  keyboard.type(Buffer.from('yes please\r'));
  keyboard.unhold();
  keyboard.type(Buffer.from('n'));
  expect(written).toEqual(['n']);
  keyboard.flush();
  expect(written).toEqual(['n', 'yes please\r']);
});

test.each([
  ['hello', true],
  ['hello\r', false],
  ['hello\rag', true],
  ['hi\x7f\x7f', false],
  ['\x1b[A\x1bOB', false],
])('after %j, unsent text is %s', (keys, unsent) => {
  const keyboard = new Keyboard(() => {});
  keyboard.type(Buffer.from(keys));
  expect(keyboard.hasUnsentText).toBe(unsent);
});
