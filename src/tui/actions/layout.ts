import { isShell, type Layout, PRESETS, SHELL_PREFIX } from '../../api/layout.ts';
import * as panes from '../../api/panes.ts';
import { type Axis, addSlot } from '../../terminal/splits.ts';
import { confirm } from '../dialogs/confirm.tsx';
import { focusOn } from '../focus.ts';
import { type Arrangement, contains, LEAST_TREE_WIDTH, type Size, TREE } from '../layout.ts';
import { type Border, moveBorder } from '../tiling/place.ts';
import { restingRoles } from '../tiling/resting.ts';
import { arrangementOf, attempt, layoutOf, openDialog, type Ui, type UiState } from '../ui.ts';
import type { Binding } from './binding.ts';
import { DIRECTIONS } from './panes.ts';

/** The least for a new shell. The person can make it smaller. */
const USABLE_SHELL: Size = { cols: 40, rows: 6 };

export const LAYOUT_BINDINGS: Binding[] = [
  {
    id: 'next-layout',
    keys: ['Space'],
    summary: `next layout: ${PRESETS.join(', ')}`,
    run(ui) {
      const layout = layoutOf(ui.store.getState());
      const preset = PRESETS[(PRESETS.indexOf(layout.preset) + 1) % PRESETS.length] ?? 'tiled';
      rearrange(ui, { ...layout, preset, shape: null });
      ui.say(`Layout: ${preset}`);
    },
  },
  { id: 'swap-back', keys: ['{'], summary: 'swap this pane with the one before', run: (ui) => swap(ui, -1) },
  { id: 'swap-on', keys: ['}'], summary: 'swap this pane with the one after', run: (ui) => swap(ui, 1) },
  { id: 'split-right', keys: ['%'], summary: 'open a shell to the right', hint: 'shell', run: (ui) => split(ui, 'x') },
  { id: 'split-below', keys: ['"'], summary: 'open a shell below', run: (ui) => split(ui, 'y') },
  { id: 'close-shell', keys: ['x'], summary: 'close this shell', run: closeShell },
  resizeBinding('resize', 'C-', 1, 'move a border of this pane'),
  resizeBinding('resize-far', 'M-', 5, 'move it by five cells'),
];

/** Returns the way to move a border, or the tree's, by so many cells from where it is now. */
export function borderMover(ui: Ui, { shape, tiles }: Arrangement, border: Border | typeof TREE): (by: number) => void {
  const treeWidth = tiles.find(({ id }) => id === TREE)?.width ?? 0;
  return (by) => {
    const layout = layoutOf(ui.store.getState());
    if (border === TREE) rearrange(ui, { ...layout, treeWidth: Math.max(LEAST_TREE_WIDTH, treeWidth - by) });
    else if (shape) rearrange(ui, { ...layout, shape: moveBorder(shape, border, by) });
  };
}

/** A read-only client's changes go no further than its own screen. */
function rearrange(ui: Ui, layout: Layout): void {
  ui.rpc.sendNotification(panes.arrange, layout);
  ui.store.setState({ layout, zoomed: false });
}

function swap(ui: Ui, by: number): void {
  const state = ui.store.getState();
  const layout = layoutOf(state);
  const from = layout.order.indexOf(state.lastPane);
  if (from < 0) return;
  const to = (from + by + layout.order.length) % layout.order.length;
  rearrange(ui, { ...layout, order: layout.order.with(from, layout.order[to] ?? '').with(to, state.lastPane) });
}

function split(ui: Ui, axis: Axis): void {
  const state = ui.store.getState();
  const { lastPane: beside, shells } = state;
  let number = 1;
  while (shells.includes(SHELL_PREFIX + number)) number++;
  const id = SHELL_PREFIX + number;
  const layout = withShell(state, id, axis);
  ui.holdKeys(
    ui.rpc.sendRequest(panes.openShell, { id, beside, layout }).then(() => {
      ui.store.setState(({ folding, snapshot }) => ({
        zoomed: false,
        resting: folding ? restingRoles(snapshot.status.roles, [id]) : [],
      }));
      focusOn(ui, id);
    }),
  );
}

/** Halves the focused pane. If that leaves too small a shell, all are tiled anew, or the person's shape is split the other way. */
function withShell(state: UiState, id: string, axis: Axis): Layout {
  const old = layoutOf(state);
  const at = old.order.indexOf(state.lastPane);
  const order = old.order.toSpliced(at + 1, 0, id);
  const plain = { ...state, focus: state.lastPane, zoomed: false, resting: [] };
  const { shape, firstShown } = arrangementOf(plain);
  const ways: Axis[] = old.shape || old.preset !== 'tiled' ? [axis, axis === 'x' ? 'y' : 'x'] : [axis];
  const halved = ways.map((way) => ({ ...old, order, shape: shape && addSlot(shape, at - firstShown, way) }));
  const isUsable = (layout: Layout): boolean => {
    const after = arrangementOf({ ...plain, layout, shells: [...state.shells, id] });
    const tile = after.tiles.find((candidate) => candidate.id === id);
    return after.shape === layout.shape && !!tile && tile.width >= USABLE_SHELL.cols && tile.height > USABLE_SHELL.rows;
  };
  return halved.find(isUsable) ?? { ...old, order, shape: null };
}

function closeShell(ui: Ui): void {
  const { focus: id } = ui.store.getState();
  const close = (): void => attempt(ui, () => ui.rpc.sendRequest(panes.closeShell, { id }).then(() => undefined));
  if (isShell(id)) openDialog(ui, confirm('Close this shell?', 'Whatever runs in it ends.', close));
  else ui.say('Only a shell can be closed. A role keeps its pane.', 'error');
}

function resizeBinding(id: string, modifier: string, cells: number, summary: string): Binding {
  return {
    id,
    keys: Object.keys(DIRECTIONS).map((arrow) => modifier + arrow),
    label: `${modifier}arrows`,
    summary,
    repeats: true,
    run(ui, key) {
      const state = ui.store.getState();
      const [dx, dy] = DIRECTIONS[key.slice(modifier.length)] ?? [0, 0];
      const arrangement = arrangementOf(state);
      const border = borderOf(arrangement, state.focus, dx ? 'x' : 'y');
      if (border) borderMover(ui, arrangement, border)((dx + dy) * cells);
    },
  };
}

/** As in tmux: the border after a tile if it has one, or else the one before. */
function borderOf({ tiles, borders }: Arrangement, id: string, axis: Axis): Border | typeof TREE | undefined {
  const tile = tiles.find((candidate) => candidate.id === id);
  if (!tile) return undefined;
  const { x, y, width, height } = tile;
  const at = (edge: number): Border | undefined =>
    borders.find((it) => it.split.axis === axis && contains(it, axis === 'x' ? { x: edge, y } : { x, y: edge }));
  const inner = axis === 'x' ? (at(x + width) ?? at(x - 1)) : (at(y + height) ?? at(y));
  return inner ?? (axis === 'x' && tiles.length > 1 && tiles.at(-1)?.id === TREE ? TREE : undefined);
}
