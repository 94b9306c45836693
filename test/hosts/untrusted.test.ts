import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { seal, stateReader } from '../../src/features/hosts/pane-states.ts';
import { RemotePane } from '../../src/host/remote-pane.ts';
import { emptyPane } from '../../src/server/hosted-agent.ts';
import { Emulator } from '../../src/terminal/emulator.ts';
import { Mirror } from '../../src/terminal/mirror.ts';

const sign = (text: string) => `signed ${text}`;
const read = stateReader({ sign, clockOffset: -1000, tagPrefix: 'big:' });
const pane = { ...emptyPane('DEV01', 'idle', ''), mailbox: { open: false, offered: null, heard: null } };

test("a pane's state gets our clock, a tag of its host's, and its memos back", () => {
  const tag = randomUUID();
  const process = { pid: 1, tag, startedAt: 5000, exit: null, memo: seal(sign, ['start', 'DEV01'], { agent: 'a' }) };
  expect(read({ ...pane, process })).toMatchObject({
    typedAt: 0,
    process: { tag: `big:${tag}`, startedAt: 4000, memo: { agent: 'a' } },
  });
});

test('a host cannot claim a delivery that it was not asked for', () => {
  const id = randomUUID();
  const memo = seal(sign, ['submit', 'DEV01', id], { tickets: ['own'] });
  const taken = { id, prompt: '', receipt: 'verified', memo };
  expect(read({ ...pane, taken }).taken.memo).toEqual({ tickets: ['own'] });
  const edited = { ...memo, text: memo.text.replace('own', 'other') };
  expect(() => read({ ...pane, taken: { ...taken, memo: edited } })).toThrow('not ours');
  expect(() => read({ ...pane, taken: { ...taken, id: randomUUID() } })).toThrow('not ours');
  expect(() => read({ ...pane, role: 'DEV02', taken })).toThrow('not ours');
});

test("a remote pane shows just what the host's does, modes included", () => {
  const here = new RemotePane('DEV01', () => {});
  const there = new Emulator(here.screen.cols, here.screen.rows);
  const mirror = new Mirror();
  const outputs = [
    `\x1b[1;31mred\x1b[0m 漢字 👩‍💻 \x1b]8;;https://example.com\x07link\x1b]8;;\x07\r\n\x1b[48;2;1;2;3m${'x'.repeat(100)}\x1b[0m`,
    '\r\nscrolled'.repeat(29),
    '\x1b[?1049h\x1b[?2004h\x1b[?1002h\x1b[?1006h\x1b[>1u\x1b[4 q\x1b[?25lfull screen',
    '\x1b[?1049l\x1b[?1002l\x1b[?25h',
  ];
  const shown = (screen: Emulator) => ({
    rows: Array.from({ length: screen.rows }, (_, y) => screen.row(y)),
    cursor: screen.cursor,
    modes: screen.modes,
  });
  for (const output of outputs) {
    there.write(output);
    here.draw({
      pane: 'DEV01',
      height: there.rows,
      rows: mirror.changes(there),
      cursor: there.cursor,
      modes: there.modes,
    });
    expect(shown(here.screen)).toEqual(shown(there));
  }
});

test('control characters in a frame never become cells', () => {
  const here = new RemotePane('DEV01', () => {});
  const rows = [[0, [['a\x1b]0;title\x07b', '1 ssh://box']]]];
  here.draw({ pane: 'DEV01', height: 30, rows, cursor: { x: 0, y: 0, visible: true } });
  expect(here.screen.row(0)).toEqual([['ab', '1']]);
});
