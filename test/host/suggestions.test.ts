import { expect, test } from 'vitest';
import { Suggestions } from '../../src/host/suggestions.ts';

/**
 * Plays keys, pauses in milliseconds, and what the box shows: `▮` is the cursor, and `✻` the empty box of an agent at
 * work. Returns the last draft.
 */
function draftAfter(...events: (number | string | { keys: string })[]) {
  const suggestions = new Suggestions();
  let now = 10_000;
  let draft: string;
  for (const event of events) {
    if (typeof event === 'number') now += event;
    else if (typeof event === 'object') suggestions.pressed(Buffer.from(event.keys), now);
    else {
      const box = { text: event.replace(/[▮✻]/, ''), scrolled: false, beforeText: /^▮./.test(event) };
      draft = suggestions.follow({ state: event === '✻' ? 'working' : 'idle', box, why: '' }, now, 'our prompt').box
        .text;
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

test('a suggestion that was first read while it was being drawn is no draft', () => {
  expect(draftAfter('▮', 'run the tests▮', '▮run the tests')).toBe('');
  expect(draftAfter('▮run the tests', 'run the tests▮', '▮run the tests')).toBe('');
  expect(draftAfter({ keys: '!' }, { keys: '\x1b' }, 'run the tests▮', '▮run the tests')).toBe('');
});

test("the person's text is a draft wherever the cursor is", () => {
  expect(draftAfter({ keys: 'hi' }, 'hi▮', { keys: '\x01' }, '▮hi', 60_000, '▮hi')).toBe('hi');
  expect(draftAfter({ keys: '\x1b[A' }, '▮', 300, '▮an earlier prompt')).toBe('an earlier prompt');
  expect(draftAfter('▮run it', { keys: '\t' }, 'run it▮', { keys: '\x01' }, '▮run it')).toBe('run it');
});

test.each([
  ['Backspace', [{ keys: 'hi' }, 'hi▮', { keys: '\x7f' }, 'h▮', { keys: '\x7f' }]],
  ['Ctrl+U', [{ keys: 'hi' }, 'hi▮', { keys: '\x15' }]],
  ['Ctrl+U in the kitty protocol', [{ keys: 'hi' }, 'hi▮', { keys: '\x1b[117;5u' }]],
  ['Escape from shell mode', [{ keys: '!' }, 5000, { keys: '\x1b' }]],
  ['Escape from a shell mode that was slow to show', [{ keys: '!' }, 2000, '▮', { keys: '\x1b' }]],
  ['that Escape in the kitty protocol', [{ keys: '!' }, { keys: '\x1b[27u' }]],
])('a suggestion that first shows after %s is no draft', (_, events) => {
  expect(draftAfter('▮', ...events, '▮run the tests')).toBe('');
  expect(draftAfter('▮', ...events, '▮run the tests', 60_000, '▮run the tests')).toBe('');
});

test('text that a key may have fetched, or that was seen as a draft, stays a draft after an erasing key', () => {
  expect(draftAfter({ keys: '\x1b[A' }, { keys: '\x7f' }, '▮an earlier prompt')).toBe('an earlier prompt');
  expect(draftAfter({ keys: 'hi\x01\x7f\x7f' }, '▮hi')).toBe('hi');
  expect(draftAfter({ keys: '\x1b[200~hi\x1b[201~\x15' }, '▮hi')).toBe('hi');
  expect(draftAfter({ keys: '!' }, { keys: '\x1b' }, '▮!')).toBe('!');
  expect(draftAfter({ keys: 'hi\r' }, '✻', { keys: '\x1b' }, '▮hi')).toBe('hi');
  // With vim keys, k fetches the last prompt and Backspace only moves left.
  expect(draftAfter({ keys: 'k' }, '▮the last prompt', { keys: '\x7f' }, '▮the last prompt')).toBe('the last prompt');
  expect(draftAfter({ keys: 'hi' }, 'hi▮', { keys: '\x1b' }, { keys: '\x7f\x7f' }, '▮hi')).toBe('hi');
});
