import { focusOn } from '../focus.ts';
import type { MouseEvent } from '../input/mouse.ts';
import type { Gesture } from '../input/pointer.ts';
import type { Rect } from '../layout.ts';
import type { Ui } from '../ui.ts';
import { copyOf, copyText, enterScrollback, setCopy } from './mode.ts';
import { type Copy, lastTop, moveTo, scrollBy, selectedText } from './state.ts';

import type { FlatText, Point } from './text.ts';

export const WHEEL_ROWS = 3;
/** A path, an address or `file.ts:12` is one word. Quotes, brackets and a sentence's last mark are not part of it. */
const WORD = /[^\s"'`()[\]{}<>|,;\u2500-\u259f]+(?<![.:!?])/gu;
const LINE = /.+/gsu;

/** The wheel goes back into the scrollback, and comes out again at its end. */
export function wheelScrollback(ui: Ui, pane: string, step: number): void {
  if (step > 0 && !copyOf(ui, pane)) return;
  focusOn(ui, pane);
  byMouse(ui, pane, (copy) => {
    const moved = scrollBy(copy, step * WHEEL_ROWS);
    return moved.byMouse && !moved.selection && moved.top === lastTop(moved) ? undefined : moved;
  });
}

/**
 * Selects from a press to its release, and copies. Dragging past the top or bottom scrolls.
 * The second click in a row selects by words, and the third by lines.
 */
export function selectByMouse(ui: Ui, pane: string, rect: Rect, press: MouseEvent, clicks: number): Gesture {
  const unit = clicks === 1 ? null : clicks === 2 ? WORD : LINE;
  const under = (copy: Copy, { x, y }: MouseEvent): Copy => moveTo(copy, { x: x - rect.x, y: copy.top + y - rect.y });
  let origin: Point | undefined;
  let selecting = false;
  const select = (event: MouseEvent): void => {
    selecting = true;
    byMouse(ui, pane, (copy) => {
      origin ??= under(copy, press).cursor;
      const moved = under(copy, event);
      const [anchor, cursor] = unit ? widened(copy.text, origin, moved.cursor, unit) : [origin, moved.cursor];
      return { ...moved, cursor, selection: { anchor, kind: 'characters' } };
    });
  };
  if (unit) select(press);
  return (event) => {
    if (event.action === 'drag') select(event);
    else if (selecting) {
      byMouse(ui, pane, (copy) => {
        copyText(ui, selectedText(copy));
        return copy.byMouse ? undefined : moveTo({ ...copy, selection: null }, copy.cursor);
      });
    }
  };
}

/** The ends of a selection, each moved outwards to the end of the word or line that it is in. */
function widened(text: FlatText, anchor: Point, cursor: Point, unit: RegExp): [anchor: Point, cursor: Point] {
  const [from, to] = [text.matchAt(anchor, unit), text.matchAt(cursor, unit)];
  const [start, end] = from[0] <= to[0] ? [from[0], to[1] - 1] : [from[1] - 1, to[0]];
  return [text.pointAt(start), text.pointAt(end)];
}

function byMouse(ui: Ui, pane: string, change: (copy: Copy) => Copy | undefined): void {
  const entering = !copyOf(ui, pane);
  // A selection must not wait for the server.
  enterScrollback(ui, pane, { history: false }, () => {
    const copy = copyOf(ui, pane);
    setCopy(ui, pane, copy && change({ ...copy, byMouse: copy.byMouse || entering }));
  });
}
