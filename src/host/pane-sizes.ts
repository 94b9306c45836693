import type { View } from '../api/panes.ts';
import { FOCUS_IN, FOCUS_OUT } from '../terminal/cells.ts';
import type { Pane } from '../terminal/pane.ts';

export interface Viewer {
  view: View;
  readOnly: boolean;
}

/** The attached clients, and what they decide together: each pane's size, and whether it has the focus. */
export class PaneSizes {
  readonly #paneOf: (id: string) => Pane | undefined;
  /** The one that was used last comes first. */
  #viewers: Viewer[] = [];
  #focused = new Set<string>();

  constructor(paneOf: (id: string) => Pane | undefined) {
    this.#paneOf = paneOf;
  }

  /** The person has just used this client. */
  favour(viewer: Viewer): void {
    if (this.#viewers[0] === viewer) return;
    this.#viewers = [viewer, ...this.#viewers.filter((other) => other !== viewer)];
    this.update();
  }

  leave(viewer: Viewer): void {
    this.#viewers = this.#viewers.filter((other) => other !== viewer);
    this.update();
  }

  update(): void {
    const writers = this.#viewers.filter(({ readOnly }) => !readOnly);
    // Later ones win, so a read-only client sizes only the panes that nobody else shows.
    const ranked = [...writers, ...this.#viewers.filter(({ readOnly }) => readOnly)].reverse();
    const sizes = new Map(ranked.flatMap(({ view }) => Object.entries(view.sizes)));
    for (const [id, { cols, rows }] of sizes) this.#paneOf(id)?.resize(cols, rows);

    const focused = new Set(writers.flatMap(({ view }) => view.focus ?? []));
    for (const id of this.#focused) if (!focused.has(id)) this.#report(id, FOCUS_OUT);
    for (const id of focused) if (!this.#focused.has(id)) this.#report(id, FOCUS_IN);
    this.#focused = focused;
  }

  #report(id: string, event: string): void {
    const pane = this.#paneOf(id);
    if (pane?.screen.modes.focusEvents) pane.write(event);
  }
}
