import stringWidth from 'string-width';
import { changedWords, type Range } from '../../git/hunks.ts';
import { inert } from '../../support/text.ts';
import { pushCell, type Row } from '../../terminal/cells.ts';
import type { LineItem } from './outline.ts';
import { matchesIn } from './search.ts';
import { SYNTAX_STYLES, type Theme } from './theme.ts';

interface Look {
  theme: Theme;
  width: number;
  /** The most rows that it may take. */
  height: number;
  /** How wide each line number is. */
  digits: number;
  /** A narrow screen has room for one number only. */
  bothNumbers: boolean;
  marked: boolean;
  search: string;
}

const TAB = 4;
const MATCH = '30;43;22';
const SIGN_STYLES = { '+': '1;32', '-': '1;31', ' ': '' };
const characters = new Intl.Segmenter();

/** A line of a diff as cells, wrapped. No part of it is left out unannounced, and none of it can act on the terminal. */
export function codeRows(line: LineItem, look: Look): Row[] {
  const { theme, width, height } = look;
  const { line: tint } = theme[line.sign];
  const gutter = gutterOf(line, look);
  const room = Math.max(1, width - gutter.length - 2);
  // A carriage return is shown only where it is the change.
  const hidesReturn = line.text.endsWith('\r') && (line.counterpart?.text.endsWith('\r') ?? true);
  const whole = hidesReturn ? line.text.slice(0, -1) : line.text;
  const text = inert(whole.slice(0, room * height));
  const styles = stylesOf(line, text, look);

  const rows: Row[] = [];
  let [row, used, column, shown]: [Row, number, number, number] = [[], room, 0, 0];
  const endRow = (): void => {
    if (tint && theme.tinted && used < room) row.push([' '.repeat(room - used), tint]);
  };
  const startRow = (): void => {
    endRow();
    const first = rows.length === 0;
    row = [
      [first ? gutter : ' '.repeat(gutter.length), look.marked ? '7;36' : '2'],
      [first ? `${line.sign} ` : '  ', joined(tint, SIGN_STYLES[line.sign])],
    ];
    rows.push(row);
    used = 0;
  };
  startRow();
  for (const [char, cells, index] of cellsIn(text, () => column)) {
    if (used + cells > room && rows.length === height) break;
    if (used + cells > room) startRow();
    pushCell(row, char, styles[index] ?? '', cells);
    used += cells;
    column += cells;
    shown = index + char.length;
  }
  endRow();
  const remark = (words: string): void =>
    void rows.push([[`${' '.repeat(gutter.length + 2)}${words}`.slice(0, width), '33']]);
  if (shown < whole.length) remark(`… and ${whole.length - shown} more characters`);
  if (line.unended) remark('No line break at the end');
  return rows;
}

function gutterOf({ sign, old, new: number }: LineItem, { digits, bothNumbers }: Look): string {
  const both = [sign === '+' ? '' : old, sign === '-' ? '' : number];
  const numbers = bothNumbers ? both : [sign === '-' ? old : number];
  return `${numbers.map((it) => String(it).padStart(digits + 1)).join('')} `;
}

/** For each index of the text. */
function stylesOf(line: LineItem, text: string, { theme, search }: Look): string[] {
  const { sign, file } = line;
  const styles = new Array<string>(text.length).fill(theme[sign].line);
  const each = ([from, to]: Range, restyle: (before: string) => string): void => {
    for (let index = from; index < Math.min(to, text.length); index++) styles[index] = restyle(styles[index] ?? '');
  };
  if (text.length >= line.text.length - 1) for (const range of changedWords(line)) each(range, () => theme[sign].word);
  const syntax = sign === '-' ? file.oldSource?.syntax[line.old - 1] : file.source?.syntax[line.new - 1];
  if (theme.tinted || sign === ' ')
    for (const [from, to, kind] of syntax ?? []) each([from, to], (before) => joined(before, SYNTAX_STYLES[kind]));
  for (const range of matchesIn(text, search)) each(range, () => MATCH);
  return styles;
}

/** Each character with its width and its index. A tab is several blanks, and what has no width is made visible. */
function* cellsIn(text: string, column: () => number): Generator<[char: string, width: number, index: number]> {
  const isAscii = /^[\t -~]*$/.test(text);
  const parts = isAscii ? [...text].map((segment, index) => ({ segment, index })) : characters.segment(text);
  for (const { segment, index } of parts) {
    const width = isAscii ? 1 : Math.min(stringWidth(segment), 2);
    if (segment === '\t') for (let left = TAB - (column() % TAB); left > 0; left--) yield [' ', 1, index];
    else yield width > 0 ? [segment, width, index] : ['\ufffd', 1, index + segment.length - 1];
  }
}

function joined(...styles: string[]): string {
  return styles.filter(Boolean).join(';');
}
