import { type Cursor, PLAIN_MODES } from '../terminal/cells.ts';
import { linesOf, type Screen } from '../terminal/screen.ts';
import type { Reading } from './profile.ts';

interface Report {
  state: string;
  message: string;
}

/** All that a profile's rules can see of a screen at one moment, as JSON that a person can read and edit. */
export interface SavedScreen {
  cols: number;
  cursor: Cursor;
  title: string;
  bracketedPaste: boolean;
  /** What it reports by OSC 7501. */
  report: { state: string | null; message: string; children: Record<string, Report> } | null;
  /** Since it last printed. Null if it never has. */
  quietMs: number | null;
  lines: string[];
  /** The rows that have dim text, as they read without it. */
  withoutDim: Record<number, string>;
  /** The rows that continue the one above. */
  wrapped: number[];
}

/** A screen, and what a profile's rules made of it. */
export interface Fixture {
  reading: Reading;
  screen: SavedScreen;
}

export function saveScreen(screen: Screen, now: number): SavedScreen {
  const { cols, cursor, title, modes, status, lastOutputAt } = screen;
  const lines = linesOf(screen);
  const rows = [...lines.keys()];
  const dimmed = rows.filter((y) => screen.brightText(y) !== lines[y]?.trimEnd());
  return {
    cols,
    cursor,
    title,
    bracketedPaste: modes.bracketedPaste,
    report: status && { ...status, children: Object.fromEntries(status.children) },
    quietMs: lastOutputAt === null ? null : now - lastOutputAt,
    lines,
    withoutDim: Object.fromEntries(dimmed.map((y) => [y, screen.brightText(y)])),
    wrapped: rows.filter((y) => screen.isWrapped(y)),
  };
}

/** A saved screen as if it were on show at the time `now`. */
export function restoreScreen(saved: SavedScreen, now: number): Screen {
  const { cols, cursor, title, bracketedPaste, report, quietMs, lines, withoutDim, wrapped } = saved;
  return {
    cols,
    rows: lines.length,
    cursor,
    title,
    modes: { ...PLAIN_MODES, bracketedPaste },
    status: report && { ...report, children: new Map(Object.entries(report.children)) },
    lastOutputAt: quietMs === null ? null : now - quietMs,
    line: (y) => lines[y] ?? '',
    isWrapped: (y) => wrapped.includes(y),
    brightText: (y) => withoutDim[y] ?? lines[y]?.trimEnd() ?? '',
  };
}
