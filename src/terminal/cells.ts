/**
 * Cells of one style. The style is a list of SGR parameters such as `1;38;5;3`, or empty. For links, see links.ts.
 * Without `width`, each UTF-16 unit of the text is one cell. With it, the text is a single character that wide.
 */
type Run = [text: string, style: string, width?: 1 | 2];

/** One line of a screen, less its trailing blanks. */
export type Row = Run[];

/** What a row holds now: new cells, or those of the row of that number before the change, as after a scroll. */
export type RowChange = [y: number, row: Row | number];

export function changedRows(before: Row[], changes: RowChange[], height: number): Row[] {
  const rows = before.slice(0, height);
  for (const [y, row] of changes) rows[y] = typeof row === 'number' ? (before[row] ?? []) : row;
  return rows;
}

export interface Cursor {
  x: number;
  y: number;
  visible: boolean;
}

/** What a program has asked of its terminal. */
export interface Modes {
  bracketedPaste: boolean;
  applicationCursor: boolean;
  alternateScreen: boolean;
  focusEvents: boolean;
  mouse: 'none' | 'x10' | 'vt200' | 'drag' | 'any';
  /** Mouse reports are wanted as `CSI < … M` rather than as three bytes. */
  sgrMouse: boolean;
  /** Keys such as Shift+Enter are wanted in the kitty protocol's form. */
  kittyKeys: boolean;
  /** The level of xterm's modifyOtherKeys. */
  otherKeys: number;
  /** As DECSCUSR numbers it. Zero is the terminal's own. */
  cursorShape: number;
}

export const PLAIN_MODES: Modes = {
  bracketedPaste: false,
  applicationCursor: false,
  alternateScreen: false,
  focusEvents: false,
  mouse: 'none',
  sgrMouse: false,
  kittyKeys: false,
  otherKeys: 0,
  cursorShape: 0,
};

/** A pane's scrollback with its screen at the end. */
export interface Scrollback {
  cols: number;
  rows: Row[];
  /** For each row, whether it continues the one above. */
  wrapped: boolean[];
  /** Its `y` counts from the first row. */
  cursor: Cursor;
}

export const PASTE_START = '\x1b[200~';
export const PASTE_END = '\x1b[201~';
export const FOCUS_IN = '\x1b[I';
export const FOCUS_OUT = '\x1b[O';

/** Adds one character to a row, joining it to the last run where it can. */
export function pushCell(row: Row, text: string, style: string, width: number): void {
  const last = row.at(-1);
  if (width === 2) row.push([text, style, 2]);
  else if (text.length > 1) row.push([text, style, 1]);
  else if (last && last[1] === style && last[2] === undefined) last[0] += text;
  else row.push([text, style]);
}
