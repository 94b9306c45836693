import type { Cursor } from '../../terminal/cells.ts';
import { splitStyle } from '../../terminal/links.ts';

/** Box drawing, kana, Chinese and Hangul: beyond the alphabets, these are what every terminal gives the same width. */
const AGREED = /^[\u2500-\u25fc\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff60]$/;
/** A longer update may arrive in parts, so the terminal is asked to show it whole, and the cursor hides meanwhile. */
const ONE_PACKET = 1200;
/** The parts of a link are written apart. A terminal underlines together those with the same id and address. */
const LINK_ID = 'id=pane';

/** Writes cells in few bytes, by keeping track of the terminal's cursor and style. It begins with a clear screen. */
export class Pen {
  /** -1 means that we cannot be sure. */
  x = -1;
  y = -1;
  style = '';
  readonly #cols: number;
  #visible = false;
  #bytes = '\x1b[0m\x1b[?25l\x1b[2J';

  constructor(cols: number) {
    this.#cols = cols;
  }

  moveTo(x: number, y: number): void {
    if (y !== this.y) this.#bytes += x === 0 ? `\x1b[${y + 1}H` : `\x1b[${y + 1};${x + 1}H`;
    else if (x !== this.x) this.#bytes += this.x >= 0 && x > this.x ? `\x1b[${x - this.x}C` : `\x1b[${x + 1}G`;
    this.x = x;
    this.y = y;
  }

  /** Returns whether all terminals agree on its width. If not, what follows is placed outright. */
  write(char: string, style: string, width: number): boolean {
    this.#use(style);
    const agreed = (char.length === 1 && char < '\u0590' && char !== '\xad') || AGREED.test(char);
    // A terminal that draws it in one cell would leave in the second what was there before.
    this.#bytes += agreed || width === 1 ? char : `\x1b[2X${char}`;
    this.x = agreed && this.x + width < this.#cols ? this.x + width : -1;
    return agreed;
  }

  erase(cells: number): void {
    this.#use('');
    this.#bytes += `\x1b[${cells}X`;
  }

  /** All that was written since the last time. The cursor is placed even when hidden: input methods open there. */
  finish({ x, y, visible }: Cursor): string {
    // Whatever writes to the terminal next must not become part of a link.
    if (this.style.includes(' ')) this.#use(splitStyle(this.style)[0]);
    this.moveTo(x, y);
    const long = this.#bytes.length > ONE_PACKET;
    const hide = this.#visible && (long || !visible);
    const show = visible && (hide || !this.#visible);
    const bytes = (hide ? '\x1b[?25l' : '') + this.#bytes + (show ? '\x1b[?25h' : '');
    this.#visible = visible;
    this.#bytes = '';
    return long ? `\x1b[?2026h${bytes}\x1b[?2026l` : bytes;
  }

  #use(style: string): void {
    if (style === this.style) return;
    const [[had, hadAddress], [parameters, address]] = [splitStyle(this.style), splitStyle(style)];
    if (parameters !== had) this.#bytes += `\x1b[${parameters && had ? '0;' : ''}${parameters}m`;
    if (address !== hadAddress) this.#bytes += `\x1b]8;${address && LINK_ID};${address}\x1b\\`;
    this.style = style;
  }
}
