import type { Row, Scrollback } from '../../terminal/cells.ts';

export interface Point {
  x: number;
  y: number;
}

export interface Cell {
  x: number;
  text: string;
  style: string;
  width: number;
}

export function cellsOf(row: Row): Cell[] {
  const cells: Cell[] = [];
  let x = 0;
  for (const [run, style, width] of row) {
    for (const text of width ? [run] : run.split('')) {
      cells.push({ x, text, style, width: width ?? 1 });
      x += width ?? 1;
    }
  }
  return cells;
}

/** A scrollback as one string, with wrapped rows joined, and the way between its offsets and cells. */
export class FlatText {
  readonly rows: Row[];
  readonly cols: number;
  readonly string: string;
  /** For each UTF-16 unit of the string, the column of its cell. */
  readonly #xs: number[] = [];
  /** The offset at which each row starts, and then the length. */
  readonly #starts: number[] = [];

  constructor({ rows, wrapped, cols }: Scrollback) {
    this.rows = rows;
    this.cols = cols;
    const lines = rows.map((row, y) => {
      const cells: Pick<Cell, 'x' | 'text' | 'width'>[] = cellsOf(row);
      const end = (): number => (cells.at(-1)?.x ?? 0) + (cells.at(-1)?.width ?? 0);
      if (wrapped[y + 1]) {
        // A wide character that did not fit leaves a cell that is no space.
        const last = rows[y + 1]?.[0]?.[2] === 2 ? cols - 1 : cols;
        while (end() < last) cells.push({ x: end(), text: ' ', width: 1 });
      } else {
        while (cells.at(-1)?.text === ' ') cells.pop();
        cells.push({ x: end(), text: '\n', width: 1 });
      }
      this.#starts.push(this.#xs.length);
      for (const { x, text } of cells) for (let unit = 0; unit < text.length; unit++) this.#xs.push(x);
      return cells.map(({ text }) => text).join('');
    });
    this.#starts.push(this.#xs.length);
    this.string = lines.join('');
  }

  /** The offsets between which the character at a point lies. Past a row's end, that is its last. */
  spanAt({ x, y }: Point): [start: number, end: number] {
    const rowEnd = this.#starts[y + 1] ?? 0;
    let start = this.#starts[y] ?? 0;
    let end = start;
    for (; end < rowEnd && (this.#xs[end] ?? 0) <= x; end++) if (this.#xs[end] !== this.#xs[start]) start = end;
    return [start, end];
  }

  pointAt(offset: number): Point {
    const at = Math.max(0, Math.min(offset, this.string.length - 1));
    return { x: this.#xs[at] ?? 0, y: this.#starts.findLastIndex((start) => start <= at) };
  }

  /** The offsets of the match that a point is in, within its line. With none, those of the point's own character. */
  matchAt(point: Point, pattern: RegExp): [start: number, end: number] {
    const [at, after] = this.spanAt(point);
    const lineStart = at === 0 ? 0 : this.string.lastIndexOf('\n', at - 1) + 1;
    const line = this.string.slice(lineStart, this.string.indexOf('\n', at));
    // Past a line's end, the point counts as on its last character.
    const column = Math.min(at - lineStart, line.length - 1);
    for (const { index, 0: match } of line.matchAll(pattern))
      if (index <= column && column < index + match.length)
        return [lineStart + index, lineStart + index + match.length];
    return [at, after];
  }

  /** From one cell to another, both included. */
  between(from: Point, to: Point): string {
    return this.string.slice(this.spanAt(from)[0], this.spanAt(to)[1]).replace(/\n$/, '');
  }

  /** Where a text occurs. Case matters only if it has a capital. */
  find(query: string): [start: number, end: number][] {
    if (query === '') return [];
    const literal = query.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
    const pattern = new RegExp(literal, query === query.toLowerCase() ? 'giu' : 'gu');
    return [...this.string.matchAll(pattern)].map(({ index, 0: match }) => [index, index + match.length]);
  }
}
