import type { EventEmitter } from 'node:events';
import type { Connection } from '../api/connection.ts';
import * as panes from '../api/panes.ts';
import { changedRows, type Modes, type Row, type Scrollback } from '../terminal/cells.ts';
import { Emulator } from '../terminal/emulator.ts';
import { splitStyle } from '../terminal/links.ts';
import { Pane } from '../terminal/pane.ts';

const MOUSE_MODES: Record<Modes['mouse'], number> = { none: 0, x10: 9, vt200: 1000, drag: 1002, any: 1003 };
/** More than a pane keeps. */
const MOST_SCROLLBACK = 10_000;
const WIDEST = 1000;

/**
 * The pane of a role on a host. Its frames are drawn on an emulator here, as a program's output would be, so a host can
 * send the person's terminal nothing that a local agent could not.
 */
export class RemotePane extends Pane {
  /** Null while the link is down. Keys are dropped then, as the screen that they were meant for may be gone. */
  rpc: Connection | null = null;
  readonly #id: string;
  readonly #onView: () => void;
  #rows: Row[] = [];

  /** `onView` is called when its size has changed, or the clients that show it. Each of those listens to it. */
  constructor(id: string, onView: () => void) {
    super();
    this.#id = id;
    this.#onView = onView;
    for (const event of ['newListener', 'removeListener'])
      (this as EventEmitter).on(event, () => queueMicrotask(onView));
  }

  override type(bytes: Buffer): void {
    this.rpc?.sendNotification(panes.input, { pane: this.#id, bytes: bytes.toString('latin1') });
  }

  override write(data: string | Buffer): void {
    this.rpc?.sendNotification(panes.pointer, { pane: this.#id, bytes: Buffer.from(data).toString('latin1') });
  }

  override resize(cols: number, rows: number): void {
    const { cols: oldCols, rows: oldRows } = this.screen;
    super.resize(cols, rows);
    if (oldCols !== this.screen.cols || oldRows !== this.screen.rows) this.#onView();
  }

  override async scrollback(): Promise<Scrollback> {
    const theirs = await this.rpc?.sendRequest(panes.scrollback, { pane: this.#id }).catch(() => null);
    return theirs ? redrawn(theirs) : this.screen.scrollback();
  }

  draw({ rows, height, cursor, modes, offer, bell }: panes.Frame): void {
    const visible = rows.filter(([y]) => y >= 0 && y < this.screen.rows);
    this.#rows = changedRows(this.#rows, visible, height);
    // A change of modes may be a change of screens, which clears all rows.
    const changed = modes ? [...this.#rows.keys()] : visible.map(([y]) => y);
    this.screen.write(
      (modes ? sequencesFor(modes) : '') +
        changed.map((y) => paint(y, this.#rows[y] ?? [])).join('') +
        `\x1b[${cursor.y + 1};${cursor.x + 1}H\x1b[?25${cursor.visible ? 'h' : 'l'}` +
        (offer ? `\x1b]52;c;${Buffer.from(String(offer)).toString('base64')}\x07` : '') +
        (bell ? '\x07' : ''),
    );
    this.emit('change');
  }

  /** Covers the last row with a message, until the host draws there again. */
  showBanner(text: string): void {
    this.screen.write(`\x1b[?7l${paint(this.screen.rows - 1, [[` ${text} `, '7;33']])}\x1b[?25l`);
    this.emit('change');
  }
}

function paint(y: number, row: Row): string {
  const runs = row.map(([text, style]) => {
    const [parameters, address] = splitStyle(style);
    return `\x1b[0;${parameters}m${address ? `\x1b]8;;${address}\x1b\\${text}\x1b]8;;\x1b\\` : text}`;
  });
  return `\x1b[${y + 1}H\x1b[0m\x1b[2K${runs.join('')}`;
}

function sequencesFor(modes: Modes): string {
  const set = (mode: number, on: boolean): string => `\x1b[?${mode}${on ? 'h' : 'l'}`;
  return [
    set(7, false),
    set(47, modes.alternateScreen),
    set(2004, modes.bracketedPaste),
    set(1, modes.applicationCursor),
    set(1004, modes.focusEvents),
    set(MOUSE_MODES[modes.mouse] || 1000, modes.mouse !== 'none'),
    set(1006, modes.sgrMouse),
    `\x1b[=${modes.kittyKeys ? 1 : 0}u\x1b[>4;${modes.otherKeys}m\x1b[${modes.cursorShape} q`,
  ].join('');
}

function redrawn({ cols: width, rows: all, wrapped, cursor }: Scrollback): Scrollback {
  const cols = Math.min(Math.max(Math.trunc(width) || 0, 2), WIDEST);
  const line = new Emulator(cols, 1);
  const rows = all.slice(0, MOST_SCROLLBACK).map((row) => {
    line.write(`\x1b[?7l${paint(0, row)}`);
    return line.row(0);
  });
  line.dispose();
  const within = (value: number, size: number): number => Math.max(0, Math.min(Math.trunc(value) || 0, size - 1));
  return {
    cols,
    rows,
    wrapped: rows.map((_, y) => wrapped[y] === true),
    cursor: { x: within(cursor.x, cols), y: within(cursor.y, rows.length), visible: cursor.visible === true },
  };
}
