import { expect, test } from 'vitest';
import { Suggestions } from '../../src/host/suggestions.ts';

/** Plays keys, pauses in milliseconds, and what the box shows with `▮` for the cursor. Returns the last draft. */
function draftAfter(...events: (number | string | { keys: string })[]) {
  const suggestions = new Suggestions();
  let now = 10_000;
  let draft: string;
  for (const event of events) {
    if (typeof event === 'number') now += event;
    else if (typeof event === 'object') suggestions.pressed(Buffer.from(event.keys), now);
    else {
      const box = { text: event.replace('▮', ''), scrolled: false, beforeText: /^▮./.test(event) };
      draft = suggestions.follow({ state: 'idle', box, why: '' }, now, 'our prompt').box.text;
    }
  }
  return draft;
}

test('text that comes by itself with the cursor before it is no draft', () => {
  expect(draftAfter('▮Try this')).toBe('');
  expect(draftAfter('our prompt▮', '▮run the tests')).toBe('');
  expect(draftAfter('our prompt▮', '▮', '▮run the tests')).toBe('');
  expect(draftAfter({ keys: 'hi' }, 'hi▮', { keys: '\r' }, '▮', '▮run the tests')).toBe('');
  expect(draftAfter('▮run the tests', { keys: 'x' }, 'x▮', { keys: '\x7f' }, '▮run the tests')).toBe('');
});

test("the person's text is a draft wherever the cursor is", () => {
  expect(draftAfter({ keys: 'hi' }, 'hi▮', { keys: '\x01' }, '▮hi', 60_000, '▮hi')).toBe('hi');
  expect(draftAfter({ keys: '\x1b[A' }, '▮', 300, '▮an earlier prompt')).toBe('an earlier prompt');
  expect(draftAfter('▮run it', { keys: '\t' }, 'run it▮', { keys: '\x01' }, '▮run it')).toBe('run it');
});
