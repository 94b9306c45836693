import { linesOf, type Screen } from '../terminal/screen.ts';
import type { InputBox } from './profile.ts';

/** How an agent draws an input box of several lines. */
export interface BoxRules {
  /**
   * - `edges`: the rows between two edges.
   * - `mark`: from a mark above the cursor down to the last edge on screen, for edges that may be blank rows.
   * - `bar`: the rows behind a bar, the last of which names the mode.
   */
  shape: 'edges' | 'mark' | 'bar';
  /** Matches a row that closes the box. */
  edge: string;
  /** Matches the start of the first row, or the bar. Other modes, such as one for shell commands, have other marks. */
  mark: string;
  /** Where the text begins. */
  column: number;
  /** Matches what an empty box shows. It counts only while the cursor is before it. */
  placeholder?: string;
  /** Matches what is drawn in the box but is not text, such as a frame. It is read as blank. */
  decoration?: string;
  /** Matches a mode, on the last row of a `bar`, in which the box takes no prompt. */
  closed?: string;
  /** A box between `edges` that has this many rows may hide more, and show no sign of that. */
  scrolls_at?: number;
}

export interface FoundBox extends InputBox {
  /** Its first row. */
  top: number;
  /** The row after its last. */
  bottom: number;
}

interface Shape {
  edge: RegExp;
  mark: RegExp;
  column: number;
  closed: RegExp | null;
  scrollsAt: number;
}

/** A box that reaches the top of the screen with this many rows may have more text than it shows. */
const TALL = 3;

/** Finds the box that holds the cursor. The cursor is what tells it from a picture of a box in the agent's prose. */
export function boxFinder(rules: BoxRules): (screen: Screen) => FoundBox | null {
  const optional = (source?: string): RegExp | null => (source ? new RegExp(source) : null);
  const { column, scrolls_at: scrollsAt = Number.POSITIVE_INFINITY } = rules;
  const closed = optional(rules.closed);
  const shape = { edge: new RegExp(rules.edge), mark: new RegExp(rules.mark), column, closed, scrollsAt };
  const placeholder = optional(rules.placeholder);
  const find = { edges: betweenEdges, mark: belowMark, bar: behindBar }[rules.shape];
  const decoration = rules.decoration ? new RegExp(rules.decoration, 'g') : null;
  return (drawn) => {
    const screen = decoration ? without(decoration, drawn) : drawn;
    // Until it asks for pastes to be bracketed, our text would reach it as keys.
    const box = screen.modes.bracketedPaste ? find(screen, shape) : null;
    if (!box?.text.trim() || !cursorIsBefore(box, screen)) return box;
    return placeholder?.test(box.text) ? { ...box, text: '' } : { ...box, beforeText: true };
  };
}

function without(decoration: RegExp, screen: Screen): Screen {
  const blank = (text: string): string => text.replace(decoration, (found) => ' '.repeat(found.length));
  const { cols, rows, cursor, modes, title, status, lastOutputAt } = screen;
  return {
    ...{ cols, rows, cursor, modes, title, status, lastOutputAt },
    line: (y) => blank(screen.line(y)),
    brightText: (y) => blank(screen.brightText(y)).trimEnd(),
    isWrapped: (y) => screen.isWrapped(y),
  };
}

/** Finds a box that is the cursor's line. */
export function lineFinder(source: string): (screen: Screen) => FoundBox | null {
  const input = new RegExp(source);
  return (screen) => {
    let top = screen.cursor.y;
    let bottom = top + 1;
    while (screen.isWrapped(top)) top--;
    while (bottom < screen.rows && screen.isWrapped(bottom)) bottom++;
    const line = Array.from({ length: bottom - top }, (_, row) => screen.line(top + row)).join('');
    const match = input.exec(line) ?? input.exec(line.trimEnd());
    return match && { text: (match[1] ?? '').trim(), scrolled: false, top, bottom };
  };
}

/** Rows as one line, so that a narrow pane does not split a phrase. */
export function prose(lines: string[]): string {
  return lines.join(' ').replace(/\s+/g, ' ').trim();
}

function cursorIsBefore({ text, top }: FoundBox, screen: Screen): boolean {
  const { x, y } = screen.cursor;
  const before = [...linesOf(screen).slice(top, y), screen.line(y).slice(0, x)].join('');
  return !/[\p{L}\p{N}]/u.test(before) && prose([screen.line(y).slice(x)]).startsWith(text.split(' ', 1)[0] ?? '');
}

/** In a short pane either edge may be off the screen. */
function betweenEdges(screen: Screen, { edge, mark, column, scrollsAt }: Shape): FoundBox | null {
  const { x, y } = screen.cursor;
  const lines = linesOf(screen);
  const above = lines.findLastIndex((line, row) => row < y && edge.test(line));
  const below = lines.findIndex((line, row) => row > y && edge.test(line));
  if (x < column || (above < 0 && below < 0)) return null;

  const [top, bottom] = [above + 1, below < 0 ? screen.rows : below];
  const rows = lines.slice(top, bottom);
  const marked = mark.test(rows[0] ?? '');
  const scrolled = /↑ \d+ more/.test(lines[above] ?? '') || (above <= 0 && rows.length >= TALL);
  if (!(marked || scrolled) || rows.slice(marked ? 1 : 0).some((row) => row.slice(0, column).trim())) return null;

  const text = prose(rows.map((_, row) => screen.brightText(top + row).slice(column)));
  // A placeholder is dim but for its first letter, which the cursor lights up.
  const placeholder = x === column && text.length === 1 && (lines[y]?.trimEnd().length ?? 0) > column + 1;
  const box = { text: placeholder ? '' : text, scrolled: scrolled || rows.length >= scrollsAt, top, bottom };
  return marked || text ? box : null;
}

/** A draft may hold blank rows, so the box ends only at the last edge above the footer. */
function belowMark(screen: Screen, { edge, mark, column }: Shape): FoundBox | null {
  const { x, y, visible } = screen.cursor;
  const lines = linesOf(screen).map((line) => line.trimEnd());
  const top = lines.findLastIndex((line, row) => row <= y && line.slice(0, column).trim());
  const first = lines[top];
  if (!visible || x < column || first === undefined || !mark.test(first)) return null;

  const last = lines.findLastIndex(Boolean);
  const below = lines.findLastIndex((line, row) => row > y && row <= last && edge.test(line));
  const bottom = below < 0 ? screen.rows : below;
  const rows = lines.slice(top, bottom).map((_, row) => screen.brightText(top + row));
  const scrolled = first.length >= screen.cols - 1 && first.endsWith('↑');
  if (scrolled) rows[0] = rows[0]?.replace(/↑$/, '') ?? '';
  // A tall draft crowds out the footer, and its end would pass for one. Only an empty box has a placeholder.
  const blank = first.length <= column ? '\n' : '';
  return { text: prose(rows.map((row) => row.slice(column))) || blank, scrolled, top, bottom };
}

function behindBar(screen: Screen, { edge, mark, closed }: Shape): FoundBox | null {
  const { x, y, visible } = screen.cursor;
  const lines = linesOf(screen);
  const bar = lines[y]?.search(mark) ?? -1;
  if (!visible || bar < 0 || bar >= x) return null;
  const barred = (line: string): boolean => mark.test(line[bar] ?? '');
  const top = lines.findLastIndex((line, row) => row < y && !barred(line)) + 1;
  const bottom = [...lines, ''].findIndex((line, row) => row > y && !barred(line));
  // A wide pane has a side panel beyond the box's lower edge.
  const lower = edge.exec(lines[bottom] ?? '');
  const rows = lines
    .slice(top, bottom)
    .map((line) => line.slice(bar + 1, lower ? lower.index + lower[0].length : undefined));
  const mode = bottom - 1 > y ? rows.pop()?.trim() : undefined;
  // At the foot of a short pane, the last row may be a blank one above a mode that is cut off.
  if (mode !== undefined && (mode || bottom < screen.rows) && closed?.test(mode)) return null;
  // A second bar is a notice that covers the box.
  if (rows.some((row) => mark.test(row))) return null;
  return { text: prose(rows), scrolled: false, top, bottom };
}
