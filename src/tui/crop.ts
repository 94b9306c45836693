import type { Cursor, Modes, Row } from '../terminal/cells.ts';

/** The client's copy of a pane's screen. */
export interface PaneScreen {
  rows: Row[];
  cursor: Cursor;
  modes: Modes;
}

/** A pane's screen without its cells. */
export interface PaneSummary {
  height: number;
  /** The last row that has text or the cursor. */
  lastUsed: number;
  cursor: Cursor;
  modes: Modes;
}

export function summaryOf({ rows, cursor, modes }: PaneScreen): PaneSummary {
  const lastWithText = rows.findLastIndex((row) => row?.length > 0);
  return { height: rows.length, lastUsed: Math.max(cursor.y, lastWithText), cursor, modes };
}

/** A pane that another client has made taller than our tile shows its last rows in use, and always its cursor. */
export function firstRowShown({ height, lastUsed, cursor }: PaneSummary, tileHeight: number): number {
  return height <= tileHeight ? 0 : Math.max(0, Math.min(lastUsed - tileHeight + 1, cursor.y));
}
