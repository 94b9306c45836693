import xterm from '@xterm/headless';
import { expect, test } from 'vitest';
import { toRow } from '../../src/terminal/rows.ts';
import { XtermCore } from '../../src/terminal/xterm-core.ts';

function open() {
  const terminal = new xterm.Terminal({ cols: 20, rows: 2, allowProposedApi: true, logLevel: 'off' });
  return { terminal, core: new XtermCore(terminal) };
}

test('output is parsed at once, where the public write would parse it later', () => {
  const { terminal, core } = open();
  core.writeNow('now');
  terminal.write(' later');
  expect(terminal.buffer.active.getLine(0).translateToString(true)).toBe('now');
});

test('the cursor and the modes that the public API hides are read', () => {
  const { core } = open();
  const state = () => [core.cursor, core.sgrMouse, core.synchronizing];
  expect(state()).toEqual([{ x: 0, y: 0, visible: true }, false, false]);
  core.writeNow('\x1b[2;5H\x1b[?25l\x1b[?1006h\x1b[?2026h');
  expect(state()).toEqual([{ x: 4, y: 1, visible: false }, true, true]);
});

test("every bit that we read of a line's words means what we take it to mean", () => {
  const { core } = open();
  const styles = ['1', '2', '3', '4', '5', '7', '8', '9', '53', '31', '102', '38;5;200', '48;2;1;2;3'];
  core.writeNow(`${styles.map((style) => `\x1b[${style}mx\x1b[m`).join('')}限e\u0301\r\nshown\r\n`);
  expect(toRow(core.line(-1), 20)).toEqual([...styles.map((style) => ['x', style]), ['限', '', 2], ['e\u0301', '', 1]]);
  expect([core.line(-2), toRow(core.line(0), 20)]).toEqual([undefined, [['shown', '']]]);
});
