import type { IBufferCell, Terminal } from '@xterm/headless';

const CELL = { width: 8.4, height: 17, baseline: 13 };
const MARGIN = 12;
const [INK, PAPER] = ['#d4d7dd', '#15181e'];
const PALETTE = ['#15181e', '#ec6f76', '#8fce7e', '#e9c46f', '#6aaef5', '#c88ae6', '#5fc4d0', '#d4d7dd', '#707785'];

export function screenToSvg({ cols, rows, buffer }: Terminal, title: string): string {
  const [width, height] = [cols * CELL.width + 2 * MARGIN, rows * CELL.height + 2 * MARGIN];
  const cellsOf = (y: number): IBufferCell[] =>
    Array.from({ length: cols }, (_, x) => buffer.active.getLine(y)?.getCell(x) as IBufferCell);
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${-MARGIN} ${-MARGIN} ${width} ${height}" font-size="14" font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace">
<title>${title}</title>
<rect x="${-MARGIN}" y="${-MARGIN}" width="${width}" height="${height}" rx="8" fill="${PAPER}"/>
${Array.from({ length: rows }, (_, y) => row(cellsOf(y), y)).join('\n')}
</svg>\n`;
}

/** Each word has its place and length, so that no font can shift a column. */
function row(cells: IBufferCell[], y: number): string {
  const runs: { x: number; text: string; style: string; paper: string }[] = [];
  for (const [x, cell] of cells.entries()) {
    const colours = [
      colour(cell.isFgRGB(), cell.getFgColor()) ?? INK,
      colour(cell.isBgRGB(), cell.getBgColor()) ?? PAPER,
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

/** The screens use 24-bit colour or the first sixteen. The default colour is -1, and has no value here. */
function colour(isRgb: boolean, value: number): string | undefined {
  return isRgb ? `#${value.toString(16).padStart(6, '0')}` : (PALETTE[value] ?? PALETTE[value - 8]);
}
