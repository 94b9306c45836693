// Runs the demo in a terminal, and saves its screen as docs/demo.svg when the team comes to ask for approval.
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import unicode11 from '@xterm/addon-unicode11';
import xterm, { type IBufferCell } from '@xterm/headless';
import { Pty } from '../src/terminal/pty.ts';

const [COLS, ROWS] = [140, 32];
const CELL = { width: 8.4, height: 17, baseline: 13 };
const MARGIN = 12;
const [INK, PAPER] = ['#d4d7dd', '#15181e'];
const PALETTE = ['#15181e', '#ec6f76', '#8fce7e', '#e9c46f', '#6aaef5', '#c88ae6', '#5fc4d0', '#d4d7dd', '#707785'];

const terminal = new xterm.Terminal({ cols: COLS, rows: ROWS, allowProposedApi: true });
terminal.loadAddon(new unicode11.Unicode11Addon());
terminal.unicode.activeVersion = '11';
const command = [process.execPath, 'bin/agentteam.js', 'demo'];
const env = { PATH: process.env.PATH, LANG: 'C.UTF-8', TERM: 'xterm-256color' };
const pty = new Pty({ command, cwd: process.cwd(), env }, COLS, ROWS, {
  output: (data) => terminal.write(data),
  exit: () => process.exit(),
});
terminal.onData((reply) => pty.write(reply));

const lines = () => Array.from({ length: ROWS }, (_, y) => terminal.buffer.active.getLine(y));
while (!lines().some((line) => line?.translateToString().includes('your approval'))) await sleep(200);
await sleep(1000);
const [width, height] = [COLS * CELL.width + 2 * MARGIN, ROWS * CELL.height + 2 * MARGIN];
writeFileSync(
  'docs/demo.svg',
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${-MARGIN} ${-MARGIN} ${width} ${height}" font-size="14" font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace">
<title>The agentteam demo: scripted agents in tiled panes, beside the tree of their two changes</title>
<rect x="${-MARGIN}" y="${-MARGIN}" width="${width}" height="${height}" rx="8" fill="${PAPER}"/>
${lines()
  .map((line, y) =>
    row(
      Array.from({ length: COLS }, (_, x) => line?.getCell(x) as IBufferCell),
      y,
    ),
  )
  .join('\n')}
</svg>\n`,
);
pty.write('\x02d');

/** Each word has its place and length, so that no font can shift a column. */
function row(cells: IBufferCell[], y: number): string {
  const runs: { x: number; text: string; style: string; paper: string }[] = [];
  for (const [x, cell] of cells.entries()) {
    const colours = [
      colour(cell.isFgDefault(), cell.getFgColor(), INK),
      colour(cell.isBgDefault(), cell.getBgColor(), PAPER),
    ];
    const [ink, paper = PAPER] = cell.isInverse() ? colours.reverse() : colours;
    const style = `fill="${ink}"${cell.isBold() ? ' font-weight="bold"' : ''}${cell.isDim() ? ' opacity=".6"' : ''}`;
    const text = cell.getChars() || ' ';
    const last = runs.at(-1);
    if (last?.style === style && last.paper === paper && (text === ' ') === last.text.endsWith(' ')) last.text += text;
    else runs.push({ x, text, style, paper });
  }
  const parts = runs.map(({ x, text, style, paper }) => {
    const [left, length] = [x, [...text].length].map((count) => (count * CELL.width).toFixed(1));
    const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    return [
      paper !== PAPER &&
        `<rect x="${left}" y="${y * CELL.height}" width="${length}" height="${CELL.height}" fill="${paper}" shape-rendering="crispEdges"/>`,
      text.trim() &&
        `<text x="${left}" y="${y * CELL.height + CELL.baseline}" textLength="${length}" ${style}>${escaped}</text>`,
    ];
  });
  return parts.flat().filter(Boolean).join('');
}

/** The demo keeps to the sixteen colours. */
function colour(isDefault: boolean, index: number, fallback: string): string {
  return isDefault ? fallback : (PALETTE[index] ?? PALETTE[index - 8] ?? fallback);
}
