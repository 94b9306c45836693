import type { Row } from './cells.ts';
import { styleWithLink } from './links.ts';

/**
 * A line as xterm stores it: three words for each cell, for content, foreground and background. Reading them is
 * many times faster than the public API. Only this file knows their layout, and a test compares the two.
 */
export interface RawLine {
  _data: Uint32Array;
  /** By column. An entry counts only while its cell has the `EXTENDED` bit. */
  _extendedAttrs: Record<number, { urlId: string | 0 } | undefined>;
  isWrapped: boolean;
  getString(x: number): string;
  translateToString(trimRight: boolean, from: number, to: number): string;
}

const WORDS_PER_CELL = 3;
const COMBINED = 0x200000;
const CODE_POINT = 0x1fffff;
const WIDTH_SHIFT = 22;
const PALETTE_OR_RGB = 0x3000000;
const ANY_FLAG = 0xfc000000;
/** The cell has a link or a style of underline. */
const EXTENDED = 0x10000000;
/** That bit, and protection. Neither makes a blank visible. */
const NOT_DRAWN = 0x30000000;

const FOREGROUND_FLAGS = [
  [0x8000000, 1],
  [0x10000000, 4],
  [0x20000000, 5],
  [0x4000000, 7],
  [0x40000000, 8],
  [0x80000000, 9],
] as const;
const BACKGROUND_FLAGS = [
  [0x8000000, 2],
  [0x4000000, 3],
  [0x40000000, 53],
] as const;

/** More marks than this on one letter only smear it over the lines around. */
const LONGEST_CELL = 24;
/** These would reorder the cells beside the pane. */
const REORDERING = /[\u202a-\u202e\u2066-\u2069]/g;
/** At the start of a cell, these would attach themselves to the one before. */
const CLINGING = /^[\p{Mn}\p{Me}\p{Cf}]/u;

/** Turns the first `cols` cells of a line into runs. */
export function toRow(line: RawLine, cols: number): Row {
  const data = line._data;
  const row: Row = [];
  const end = usedCells(data, cols);
  let [foreground, background] = [0, 0];
  let style = '';
  let codes: number[] = [];
  const closeRun = (): void => {
    if (codes.length > 0) row.push([String.fromCharCode(...codes), style]);
    codes = [];
  };
  for (let x = 0; x < end; x++) {
    const at = x * WORDS_PER_CELL;
    const content = data[at] ?? 0;
    if (data[at + 1] !== foreground || data[at + 2] !== background || background & EXTENDED) {
      foreground = data[at + 1] ?? 0;
      background = data[at + 2] ?? 0;
      const next = styleWithLink(styleOf(foreground, background), linkAt(line, x));
      if (next !== style) closeRun();
      style = next;
    }
    const width = content >> WIDTH_SHIFT;
    const code = content & CODE_POINT;
    if (width === 1 && !(content & COMBINED) && code < 0x300) {
      codes.push(code || 32);
      continue;
    }
    // A mark with nothing before it, or half of a wide character, still fills one cell.
    const text = width === 0 || x + width > cols ? ' ' : cellText(line.getString(x));
    if (text === ' ' || (width === 1 && text.length === 1)) {
      codes.push(text.charCodeAt(0));
      continue;
    }
    closeRun();
    row.push([text, style, width === 2 ? 2 : 1]);
    x += width - 1;
  }
  closeRun();
  return row;
}

/** A line of the emulator, which stays the same object as it scrolls, and what it held. */
export interface Seen {
  line: RawLine;
  words: Uint32Array;
  combined: string;
}

/** No cell has every bit set, so a line that was not on the screen counts as changed. */
export function unseen(line: RawLine, cols: number): Seen {
  return { line, words: new Uint32Array(cols * WORDS_PER_CELL).fill(~0), combined: '' };
}

/** Notes what the line holds now, and says whether that is new. */
export function catchUp(seen: Seen, cols: number): boolean {
  const { line, words } = seen;
  const { length } = words;
  const data = line._data;
  let same = 0;
  while (same < length && words[same] === data[same]) same++;
  if (same === length && seen.combined === '') return false;
  // Links and characters with marks are stored beside the words, and may change while those do not.
  let combined = '';
  let link = '';
  for (let x = 0; x < cols; x++) {
    if ((data[x * WORDS_PER_CELL] ?? 0) & COMBINED) combined += line.getString(x);
    const next = linkAt(line, x);
    if (next !== link) combined += `${x} ${next} `;
    link = next;
  }
  if (same === length && combined === seen.combined) return false;
  words.set(data.subarray(0, length));
  seen.combined = combined;
  return true;
}

function linkAt(line: RawLine, x: number): string {
  return ((line._data[x * WORDS_PER_CELL + 2] ?? 0) & EXTENDED && line._extendedAttrs[x]?.urlId) || '';
}

/** The number of cells before the blanks that end a line. */
function usedCells(data: Uint32Array, cols: number): number {
  for (let x = Math.min(cols, data.length / WORDS_PER_CELL); x > 0; x--) {
    const at = (x - 1) * WORDS_PER_CELL;
    const content = (data[at] ?? 0) & (COMBINED | CODE_POINT);
    if ((content !== 0 && content !== 32) || data[at + 1] !== 0 || (data[at + 2] ?? 0) & ~NOT_DRAWN) return x;
  }
  return 0;
}

function cellText(text: string): string {
  if (text === '' || CLINGING.test(text)) return ' ';
  return text.length === 1 ? text : [...text.replace(REORDERING, '')].slice(0, LONGEST_CELL).join('');
}

function styleOf(foreground: number, background: number): string {
  const flags = flagsOf(foreground, FOREGROUND_FLAGS) + flagsOf(background, BACKGROUND_FLAGS);
  return (flags + colour(30, foreground) + colour(40, background)).slice(1);
}

function flagsOf(word: number, flags: typeof FOREGROUND_FLAGS | typeof BACKGROUND_FLAGS): string {
  let style = '';
  if (word & ANY_FLAG) for (const [flag, code] of flags) if (word & flag) style += `;${code}`;
  return style;
}

function colour(base: 30 | 40, word: number): string {
  const mode = word & PALETTE_OR_RGB;
  const low = word & 255;
  if (mode === 0) return '';
  if (mode === PALETTE_OR_RGB) return `;${base + 8};2;${(word >> 16) & 255};${(word >> 8) & 255};${low}`;
  if (low < 8) return `;${base + low}`;
  return low < 16 ? `;${base + 52 + low}` : `;${base + 8};5;${low}`;
}
