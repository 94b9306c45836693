import type { Frame } from '../api/panes.ts';
import { type Cursor, changedRows, type Modes, PLAIN_MODES } from '../terminal/cells.ts';
import { firstRowShown, type PaneScreen, summaryOf } from './crop.ts';
import { knowsOsc } from './input/reports.ts';
import type { Rect } from './layout.ts';
import { depthOf } from './screen/colour.ts';
import { Compositor } from './screen/compositor.ts';
import type { Terminal } from './screen/terminal.ts';
import { type Layer, NO_SCREEN, type Picture } from './threads.ts';

/** Forms tell Shift+Enter from Enter where the terminal can. */
const DIALOG_MODES: Modes = { ...PLAIN_MODES, kittyKeys: true };
const NO_CURSOR: Cursor = { x: 0, y: 0, visible: false };

/** Puts the UI thread's pictures and the host's frames on the terminal. */
export class Painter {
  readonly panes = new Map<string, PaneScreen>();
  readonly #terminal: Pick<Terminal, 'adopt' | 'write'>;
  #compositor = new Compositor(0, 0, 'none');
  #picture: Picture | null = null;
  #rects = new Map<string, Rect>();
  #focus = '';
  #due = false;
  #blank = true;

  constructor(terminal: Pick<Terminal, 'adopt' | 'write'>) {
    this.#terminal = terminal;
  }

  get focus(): string {
    return this.#focus;
  }

  /** The number of the screen that the person sees. A blank terminal comes before them all. */
  get screenNumber(): number {
    return this.#picture && !this.#blank ? this.#picture.screenNumber : NO_SCREEN;
  }

  /** The terminal shows nothing of ours until it is drawn from the start. */
  noteBlank(): void {
    this.#blank = true;
  }

  /** The cursor and the terminal's modes follow the keys at once, and do not wait for the next picture. */
  focusOn(id: string): void {
    if (id !== this.#focus) this.#flushSoon();
    this.#focus = id;
  }

  paint(picture: Picture): void {
    const { clear, whole, layers, panes } = picture;
    if (clear) this.#compositor = new Compositor(clear.cols, clear.rows, depthOf(process.env), knowsOsc());
    if (clear) this.#blank = false;
    this.#picture = picture;
    this.#rects = new Map(panes);
    for (const layer of layers) this.#put(layer);
    if (whole) for (const [id, rect] of panes) this.#putPane(id, rect);
    this.#flushSoon();
  }

  /** Paints the rows of one pane that changed. */
  paintFrame({ pane, height, rows, cursor, modes }: Frame): void {
    const known = this.panes.get(pane);
    const resized = known?.rows.length !== height;
    const kept = changedRows(known?.rows ?? [], rows, height);
    this.panes.set(pane, { rows: kept, cursor, modes: modes ?? known?.modes ?? PLAIN_MODES });
    const rect = this.#rects.get(pane);
    if (!rect) return;
    if (resized || height > rect.height) this.#putPane(pane, rect);
    else for (const [y] of rows) this.#compositor.put(rect.x, rect.y + y, rect.width, kept[y] ?? []);
    this.#flushSoon();
  }

  #putPane(id: string, rect: Rect): void {
    const screen = this.panes.get(id);
    this.#put({ ...rect, rows: screen?.rows.slice(topOf(screen, rect)) ?? [] });
  }

  #put({ x, y, width, height, rows }: Layer): void {
    for (let row = 0; row < height; row++) this.#compositor.put(x, y + row, width, rows[row] ?? []);
  }

  /** Once for all that arrived together, so that a slow terminal is spared the frames that piled up behind it. */
  #flushSoon(): void {
    if (this.#due) return;
    this.#due = true;
    process.nextTick(() => {
      this.#due = false;
      if (this.#picture) this.#flush(this.#picture);
    });
  }

  #flush({ overlay, cursor }: Picture): void {
    const { focus } = this;
    if (overlay) this.#put(overlay);
    const rect = this.#rects.get(focus);
    const screen = rect && this.panes.get(focus);
    this.#terminal.adopt(overlay ? DIALOG_MODES : (screen?.modes ?? PLAIN_MODES));
    this.#terminal.write(this.#compositor.flush(cursor ?? (screen ? cursorIn(screen, rect) : NO_CURSOR)));
  }
}

function topOf(screen: PaneScreen, rect: Rect): number {
  return screen.rows.length > rect.height ? firstRowShown(summaryOf(screen), rect.height) : 0;
}

function cursorIn(screen: PaneScreen, rect: Rect): Cursor {
  const { x, y, visible } = screen.cursor;
  return {
    x: rect.x + Math.min(x, rect.width - 1),
    y: rect.y + y - topOf(screen, rect),
    visible: visible && x < rect.width,
  };
}
