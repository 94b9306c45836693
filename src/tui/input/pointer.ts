import * as panes from '../../api/panes.ts';
import { borderMover } from '../actions/layout.ts';
import { tabsOf } from '../chrome/tabs.tsx';
import { selectByMouse, WHEEL_ROWS, wheelScrollback } from '../copy/mouse.ts';
import { firstRowShown } from '../crop.ts';
import { focusOn } from '../focus.ts';
import { contains, inside, type Rect, TREE } from '../layout.ts';
import { treeClick, treeScroll } from '../tree/mouse.ts';
import { arrangementOf, type Ui } from '../ui.ts';
import { encodeMouse, isLeftButton, type MouseEvent, wheelStep } from './mouse.ts';

/** As on most desktops. */
const NEXT_CLICK_MS = 500;

/** What takes the events from a press to its release, wherever the pointer goes meanwhile. */
export type Gesture = (event: MouseEvent) => void;

/** Returns the handler for the mouse. */
export function pointerRouter(ui: Ui): Gesture {
  let gesture: Gesture | undefined;
  const countClicks = clickCounter();
  return (event) => {
    if (event.action === 'drag' || event.action === 'release') gesture?.(event);
    if (event.action === 'release') gesture = undefined;
    if (event.action === 'press') gesture = press(ui, event, countClicks(event));
    if (event.action === 'wheel' || event.action === 'hover') pass(ui, event);
  };
}

/** Terminals report each press alone. This says whether one is the first, second or third in a row at its cell. */
function clickCounter(): (press: MouseEvent) => number {
  let last = { place: '', at: 0, clicks: 0 };
  return ({ code, x, y }) => {
    const [place, at] = [`${code} ${x} ${y}`, performance.now()];
    const again = place === last.place && at - last.at < NEXT_CLICK_MS;
    last = { place, at, clicks: again ? (last.clicks % 3) + 1 : 1 };
    return last.clicks;
  };
}

function press(ui: Ui, event: MouseEvent, clicks: number): Gesture | undefined {
  const state = ui.store.getState();
  const arrangement = arrangementOf(state);
  const { tiles, tabs, borders } = arrangement;
  if (tabs && event.y === 0) {
    focusOn(ui, tabsOf(state).find(({ x, text }) => event.x >= x && event.x < x + text.length)?.id);
    return undefined;
  }
  const tile = tiles.find((candidate) => contains(candidate, event));
  if (tile && event.y > tile.y) {
    const rect = inside(tile);
    if (tile.id !== TREE) return pressInPane(ui, tile.id, rect, event, clicks);
    if (isLeftButton(event)) treeClick(ui, event.x - rect.x, event.y - rect.y);
    return undefined;
  }
  focusOn(ui, tile?.id);
  const besideTree = tiles.some(({ id, x }) => id === TREE && event.x === x - 1);
  const border = besideTree ? TREE : borders.find((candidate) => contains(candidate, event));
  if (!border) return undefined;
  const axis = border === TREE ? 'x' : border.split.axis;
  const move = borderMover(ui, arrangement, border);
  return (next) => {
    if (next.action === 'drag') move(next[axis] - event[axis]);
  };
}

function pressInPane(ui: Ui, pane: string, rect: Rect, event: MouseEvent, clicks: number): Gesture | undefined {
  focusOn(ui, pane);
  if (!takesMouse(ui, pane)) return isLeftButton(event) ? selectByMouse(ui, pane, rect, event, clicks) : undefined;
  forward(ui, pane, rect, event);
  return (next) => forward(ui, pane, rect, next);
}

/** The wheel acts on what is under the pointer. */
function pass(ui: Ui, event: MouseEvent): void {
  const state = ui.store.getState();
  const tile = arrangementOf(state).tiles.find((candidate) => contains(inside(candidate), event));
  if (!tile) return;
  const { id } = tile;
  const step = event.action === 'wheel' ? wheelStep(event) : 0;
  const modes = ui.panes.get(id)?.modes;
  if (takesMouse(ui, id)) forward(ui, id, inside(tile), event);
  else if (step === 0) return;
  else if (id === TREE) treeScroll(ui, step * WHEEL_ROWS);
  else if (state.copies[id] || !modes?.alternateScreen) wheelScrollback(ui, id, step);
  else {
    // A full-screen program has no scrollback. Terminals give it arrows, and so a pager scrolls.
    const arrow = `\x1b${modes.applicationCursor ? 'O' : '['}${step < 0 ? 'A' : 'B'}`;
    ui.rpc.sendNotification(panes.pointer, { pane: id, bytes: arrow.repeat(WHEEL_ROWS) });
  }
}

function takesMouse(ui: Ui, pane: string): boolean {
  return !ui.readOnly && !ui.store.getState().copies[pane] && (ui.panes.get(pane)?.modes.mouse ?? 'none') !== 'none';
}

/** In the program's own coordinates. A drag that has left the pane stays at its edge. */
function forward(ui: Ui, pane: string, rect: Rect, event: MouseEvent): void {
  const screen = ui.panes.get(pane);
  if (!screen) return;
  const x = Math.max(0, Math.min(event.x - rect.x, rect.width - 1));
  const y = Math.max(0, Math.min(event.y - rect.y, rect.height - 1)) + firstRowShown(screen, rect.height);
  const bytes = encodeMouse({ ...event, x, y }, screen.modes);
  if (bytes) ui.rpc.sendNotification(panes.pointer, { pane, bytes });
}
