import { expect, test, vi } from 'vitest';
import { UnsentPrompt } from '../../src/host/unsent-prompt.ts';

const showing = (text: string, state = 'idle') => ({ state, box: { text, scrolled: false }, why: '' });
const unsent = () => Object.assign(new UnsentPrompt('Read it ', { unseen: false }), { onSubmitted: vi.fn() });

test("our prompt makes way for the person's text, once, and never in a dialog", () => {
  const prompt = unsent();
  expect(prompt.makeWayFor('y', showing('Read it', 'asking'))).toBe('');
  expect(prompt.makeWayFor('h', showing('Read it'))).toBe('\x7f'.repeat(8));
  expect(prompt.makeWayFor('i', showing('Read it'))).toBe('');
});

test.each([
  [['\r'], 1],
  [['\x15', '\r'], 0],
  [['hello', '\r'], 0],
])('after the keys %j, it has been submitted %i times', (keys, times) => {
  const prompt = unsent();
  for (const key of keys) prompt.makeWayFor(key, showing('Read it'));
  prompt.follow(showing('Read it'));
  expect(prompt.onSubmitted).not.toHaveBeenCalled();
  prompt.follow(showing('', 'working'));
  prompt.follow(showing(''));
  expect(prompt.onSubmitted).toHaveBeenCalledTimes(times);
});
