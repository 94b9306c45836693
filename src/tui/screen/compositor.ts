import type { Cursor, Row } from '../../terminal/cells.ts';
import { splitStyle, styleWithLink } from '../../terminal/links.ts';
import { type Depth, reduceStyle } from './colour.ts';
import { Pen } from './pen.ts';

/** Stands in the cell that the right half of a wide character covers. */
const COVERED = '';
/** Unchanged cells up to this many are cheaper to write again than to jump over. */
const JUMP_COST = 3;
/** From this many blanks on, erasing is cheaper than writing them. */
const ERASE_COST = 9;
/** A gradient would otherwise fill the table of styles without limit. */
const MOST_STYLES = 4096;

interface Line {
  chars: string[];
  styles: string[];
  shownChars: string[];
  shownStyles: string[];
  /** The columns that may differ from what is shown. */
  from: number;
  to: number;
}

/** Holds the frame that we mean and the one that the terminal shows, and writes only the difference. */
export class Compositor {
  readonly #cols: number;
  readonly #lines: Line[];
  readonly #depth: Depth;
  readonly #links: boolean;
  readonly #reduced = new Map<string, string>();
  readonly #pen: Pen;

  constructor(cols: number, rows: number, depth: Depth, links = true) {
    const all = (value: string): string[] => new Array(cols).fill(value);
    this.#cols = cols;
    this.#depth = depth;
    this.#links = links;
    this.#pen = new Pen(cols);
    this.#lines = Array.from({ length: rows }, () => ({
      chars: all(' '),
      styles: all(''),
      shownChars: all(' '),
      shownStyles: all(''),
      from: cols,
      to: 0,
    }));
  }

  /** Fills `width` cells with a row, cut or padded to fit. Nothing spills beyond them. */
  put(left: number, y: number, width: number, row: Row): void {
    const line = this.#lines[y];
    const right = Math.min(left + width, this.#cols);
    if (!line || left >= right) return;
    const { chars, styles } = line;
    if (chars[left] === COVERED) chars[left - 1] = ' ';
    if (right < this.#cols && chars[right] === COVERED) chars[right] = ' ';
    let x = left;
    for (const [text, wanted, cells] of row) {
      const style = this.#reduce(wanted);
      const start = x;
      const end = Math.min(right, x + (cells ?? text.length));
      for (; x < end; x++) {
        chars[x] = cells === undefined ? text.charAt(x - start) : x > start ? COVERED : x + cells > right ? ' ' : text;
        styles[x] = style;
      }
    }
    for (; x < right; x++) {
      chars[x] = ' ';
      styles[x] = '';
    }
    line.from = Math.min(line.from, Math.max(0, left - 1));
    line.to = Math.max(line.to, Math.min(right + 1, this.#cols));
  }

  /** The bytes that bring the terminal up to date. */
  flush(cursor: Cursor): string {
    this.#lines.forEach((line, y) => {
      if (line.from < line.to) this.#paint(line, y);
    });
    return this.#pen.finish(cursor);
  }

  #reduce(style: string): string {
    let reduced = this.#reduced.get(style);
    if (reduced === undefined) {
      if (this.#reduced.size === MOST_STYLES) this.#reduced.clear();
      const [parameters, address] = splitStyle(style);
      reduced = styleWithLink(reduceStyle(parameters, this.#depth), this.#links ? address : '');
      this.#reduced.set(style, reduced);
    }
    return reduced;
  }

  #paint(line: Line, y: number): void {
    const { chars, styles, shownChars, shownStyles, to } = line;
    const pen = this.#pen;
    // A terminal may draw an emoji wider than we count it, so what stands after one, a border perhaps, is written again.
    let smeared = -1;
    for (let x = line.from; x < to || (x === smeared && x < this.#cols); x++) {
      const char = chars[x] ?? ' ';
      const style = styles[x] ?? '';
      if (char === shownChars[x] && style === shownStyles[x] && (x !== smeared || char === ' ')) continue;
      const blanks = char === ' ' && style === '' ? staleBlanks(line, x) : 0;
      if (char !== COVERED) this.#reach(line, x, y);
      if (blanks >= ERASE_COST) {
        pen.erase(blanks);
        shownChars.fill(' ', x, x + blanks);
        shownStyles.fill('', x, x + blanks);
        continue;
      }
      shownChars[x] = char;
      shownStyles[x] = style;
      const width = x + 1 < this.#cols && chars[x + 1] === COVERED ? 2 : 1;
      if (char !== COVERED && !pen.write(char, style, width)) smeared = x + width;
    }
    line.from = this.#cols;
    line.to = 0;
  }

  /** Reaches a nearby cell by writing the plain ones before it again, and any other by a jump. */
  #reach({ chars, styles }: Line, x: number, y: number): void {
    const pen = this.#pen;
    if (pen.y === y && pen.x >= 0 && x - pen.x <= JUMP_COST) {
      const isPlain = (char = ''): boolean => char.length === 1 && char <= '~';
      while (pen.x < x && isPlain(chars[pen.x]) && styles[pen.x] === pen.style)
        pen.write(chars[pen.x] ?? '', pen.style, 1);
    }
    pen.moveTo(x, y);
  }
}

/** The length of the run of blanks from `x`, up to the last of them that the terminal does not show yet. */
function staleBlanks({ chars, styles, shownChars, shownStyles, to }: Line, x: number): number {
  let length = 0;
  for (let at = x; at < to && chars[at] === ' ' && styles[at] === ''; at++) {
    if (shownChars[at] !== ' ' || shownStyles[at] !== '') length = at - x + 1;
  }
  return length;
}
