import { expect, test } from 'vitest';
import { PLAIN_MODES } from '../../src/terminal/cells.ts';
import { KeyPath } from '../../src/tui/input/key-path.ts';
import { Tokenizer } from '../../src/tui/input/tokenizer.ts';

/** A key path whose UI thread never answers, unless the test does so in its place. */
function typing() {
  const sent = [];
  const path = new KeyPath('C-b', {
    modesOf: () => PLAIN_MODES,
    toPane: ({ pane, bytes }) => sent.push(`${pane} ${bytes}`),
    toUi: (tokens, count) => sent.push(`ui ${count} ${tokens.map(({ bytes }) => bytes).join('')}`),
  });
  path.route = { focus: 'PM01', direct: true, count: 0 };
  return { path, sent, type: (bytes) => path.take(new Tokenizer().feed(bytes)) };
}

test('typing needs no answer from the UI thread, whatever the terminal reports meanwhile', () => {
  const { sent, type } = typing();
  type('a\x1b[<35;5;5M\x1b[Ob');
  type('\x1b[200~\x02\x1b[201~');
  expect(sent).toEqual(['PM01 ab', 'ui 0 \x1b[<35;5;5M\x1b[O', 'PM01 \x02']);
});

test.each(['\x02', '\x1b[98;5u', '\x1b[<0;5;5M'])('after %j no key overtakes the answer to it', (bytes) => {
  const { path, sent, type } = typing();
  type(`a${bytes}2`);
  type('b');
  path.route = { focus: 'DEV01', direct: true, count: 1 };
  type('c');
  path.route = { focus: 'DEV01', direct: true, count: 3 };
  type('d');
  expect(sent).toEqual(['PM01 a', `ui 1 ${bytes}2`, 'ui 2 b', 'ui 3 c', 'DEV01 d']);
});
