import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { Emulator } from '../../src/terminal/emulator.ts';
import { Mirror } from '../../src/terminal/mirror.ts';

const CHARACTERS = [
  '🫠',
  '🥲',
  '🫩',
  '❤️',
  '👍🏽',
  '👩‍👩‍👧‍👦',
  '🏳️‍🌈',
  '🇺🇦',
  '🏴󠁧󠁢󠁳󠁣󠁴󠁿',
  '1️⃣',
  'e\u0301',
  '한'.normalize('NFD'),
  'कि',
  'ｶﾞ',
  '限',
  '𝐀',
];

test.each(CHARACTERS)('%s is one cell of the right width, however it arrives and wherever the line ends', (char) => {
  const cell = [char, '', stringWidth(char)];
  const screen = new Emulator(6, 3);
  for (const codePoint of `A${char}${char}`) screen.write(codePoint);
  expect(screen.row(0)).toEqual([['A', ''], cell, cell]);

  screen.write(`\r\n12345${char}`);
  expect(cell[2] === 2 ? [screen.line(1), screen.row(2)] : screen.line(1)).toEqual(
    cell[2] === 2 ? ['12345', [cell]] : `12345${char}`,
  );
});

test('every letter and symbol is as wide as Ink takes it to be', () => {
  const screen = new Emulator(6, 1);
  const wrong = [];
  for (let code = 0xa1; code < 0x20000; code += code < 0x3400 || code > 0x1f000 ? 1 : 97) {
    const char = String.fromCodePoint(code);
    if (!/[\p{L}\p{S}\p{P}\p{N}]/u.test(char) || /\p{DI}/u.test(char)) continue;
    screen.write(`\r${char}`);
    if (screen.cursor.x !== stringWidth(char)) wrong.push(code.toString(16));
  }
  expect(wrong).toEqual([]);
});

test('a flood of marks stays on its letter', () => {
  const screen = new Emulator(6, 1);
  screen.write(`e${'\u0301'.repeat(100_000)}z`);
  expect(screen.row(0)).toEqual([
    [`e${'\u0301'.repeat(23)}`, '', 1],
    ['z', ''],
  ]);
});

const link = (address: string) => `\x1b]8;;${address}\x1b\\text\x1b]8;;\x1b\\`;

test.each([
  ['https://example.com/a;b?c=1#d', ' https://example.com/a;b?c=1#d'],
  ['file:///tmp/my café', ' file:///tmp/my%20caf%C3%A9'],
  ['mailto:a@example.com', ' mailto:a@example.com'],
  ['javascript:alert(1)', ''],
  ['ssh://-oProxyCommand=x', ''],
  ['https://example.com/\u202egpj.exe', ''],
  [`https://example.com/${'a'.repeat(2048)}`, ''],
])('a link to %.40s keeps its text, and its address only if that is safe', (address, style) => {
  const screen = new Emulator(10, 1);
  screen.write(link(address));
  expect(screen.row(0)).toEqual([['text', style]]);
});

test('a link whose address alone changes is sent again, and plain text over it is no link', () => {
  const [screen, mirror] = [new Emulator(10, 1), new Mirror()];
  const after = (output: string) => {
    screen.write(`\r${output}`);
    return mirror.changes(screen);
  };
  after(link('https://a.example'));
  expect(after(link('https://b.example'))).toEqual([[0, [['text', ' https://b.example']]]]);
  expect(after(link('https://b.example'))).toEqual([]);
  expect(after('te')[0][1]).toEqual([
    ['te', ''],
    ['xt', ' https://b.example'],
  ]);
});
