import type { ReactElement } from 'react';
import type { Cursor } from '../terminal/cells.ts';
import type { Keymap } from './actions/keymap.ts';
import { fitted } from './copy/mode.ts';
import type { Copy } from './copy/state.ts';
import { cellsOf } from './copy/text.ts';
import { copyRows } from './copy/view.ts';
import type { Rect, Size } from './layout.ts';
import { chromeOf, paneRects } from './scene.ts';
import { draw, Regions } from './screen/region.ts';
import type { Layer, Picture } from './threads.ts';
import type { UiState } from './ui.ts';

/** Turns each state into a picture for the terminal thread, with only what differs from the one before. */
export class Pictures {
  readonly #keymap: Keymap;
  readonly #readOnly: boolean;
  readonly #send: (picture: Picture) => void;
  readonly #regions = new Regions();
  #state: UiState | null = null;
  #dialog: DialogView | null = null;
  #due = false;
  /** What was last sent. All but the size is JSON, to compare by. */
  #sent = { size: null as Size | null, places: '', layers: [] as string[], rest: '' };

  constructor(keymap: Keymap, readOnly: boolean, send: (picture: Picture) => void) {
    this.#keymap = keymap;
    this.#readOnly = readOnly;
    this.#send = send;
  }

  /** Draws once for all the changes that come together, and after the keys that caused them have been passed on. */
  update(state: UiState): void {
    const { dialog, size, snapshot } = state;
    const box = dialog && !dialog.fullScreen ? dialog : null;
    // At once, since a dialog such as the pager learns from this how far the next key scrolls.
    if (
      dialog !== this.#state?.dialog ||
      size !== this.#state?.size ||
      (box?.live && snapshot !== this.#state.snapshot)
    ) {
      const room = box && { cols: Math.min(box.width, size.cols), rows: size.rows - 1 };
      this.#dialog = room && room.cols > 0 ? { element: box.view(room), room } : null;
    }
    this.#state = state;
    if (this.#due) return;
    this.#due = true;
    setImmediate(() => {
      this.#due = false;
      if (this.#state) this.#draw(this.#state);
    });
  }

  #compose(state: UiState): Content {
    const { size, dialog, focus, copies } = state;
    if (dialog?.fullScreen) {
      const overlay = { x: 0, y: 0, width: size.cols, height: size.rows, rows: dialog.rows(size) };
      return { layers: [], panes: [], overlay, cursor: dialog.cursor ?? { x: 0, y: 0, visible: false } };
    }
    const layers = chromeOf(state, this.#keymap, this.#readOnly, this.#regions);
    const panes: Picture['panes'] = [];
    let cursor: Cursor | null = null;
    for (const [id, rect] of paneRects(state)) {
      const copy = copies[id] && fitted(copies[id], rect.height);
      if (copy) layers.push({ ...rect, rows: copyRows(copy) });
      else panes.push([id, rect]);
      if (copy && id === focus) cursor = cursorOfCopy(copy, rect);
    }
    if (this.#dialog) this.#dialog.drawn ??= overlayOf(this.#dialog, size);
    const { overlay = null, caret = cursor } = this.#dialog?.drawn ?? {};
    return { layers, panes, overlay, cursor: caret };
  }

  #draw(state: UiState): void {
    const { size, screenNumber } = state;
    const { layers, panes, overlay, cursor } = this.#compose(state);
    const before = this.#sent;
    const places = [...layers, overlay].map((it) => it && [it.x, it.y, it.width, it.height]);
    const now = {
      size,
      places: JSON.stringify([places, panes]),
      layers: layers.map(({ rows }) => JSON.stringify(rows)),
      rest: JSON.stringify([overlay, cursor, screenNumber]),
    };
    this.#sent = now;
    const clear = size === before.size ? null : size;
    const whole = clear !== null || now.places !== before.places;
    const changed = layers.filter((_, index) => whole || now.layers[index] !== before.layers[index]);
    if (!whole && changed.length === 0 && now.rest === before.rest) return;
    this.#send({ clear, whole, layers: changed, panes, overlay, cursor, screenNumber });
  }
}

type Content = Pick<Picture, 'layers' | 'panes' | 'overlay' | 'cursor'>;

interface DialogView {
  element: ReactElement;
  room: Size;
  drawn?: { overlay: Layer; caret: Cursor };
}

function cursorOfCopy({ cursor: { x, y }, top }: Copy, rect: Rect): Cursor {
  return { x: rect.x + Math.min(x, rect.width - 1), y: rect.y + y - top, visible: x < rect.width };
}

function overlayOf({ element, room }: DialogView, size: Size): { overlay: Layer; caret: Cursor } {
  const rows = draw(element, room.cols).slice(0, room.rows);
  const [x, y] = [(size.cols - room.cols) >> 1, (room.rows - rows.length) >> 1];
  // A dialog draws its own caret, in reverse. The hidden cursor goes there, for an input method to open at.
  const carets = rows.map((row) => cellsOf(row).find(({ style }) => style === '7')?.x);
  const caretRow = Math.max(
    0,
    carets.findIndex((column) => column !== undefined),
  );
  const caret = { x: x + (carets[caretRow] ?? 0), y: y + caretRow, visible: false };
  return { overlay: { x, y, width: room.cols, height: rows.length, rows }, caret };
}
