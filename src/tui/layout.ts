import { isShell, type Layout } from '../api/layout.ts';
import { type Split, slotCount } from '../terminal/splits.ts';
import { titleLines } from './tiling/folded.ts';
import { type Border, place } from './tiling/place.ts';
import { LEAST_ROLE, LEAST_SHELL, presetShape, ROOMY } from './tiling/presets.ts';

/** The id of the ticket tree's tile. No role can have it. */
export const TREE = ':tree';

export interface Size {
  cols: number;
  rows: number;
}

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A pane's place. Its first row is its title, which is all that a folded one has. A divider takes the column to its left. */
export interface Tile extends Rect {
  id: string;
}

export interface Arrangement {
  tiles: Tile[];
  /** Whether the top row lists every pane, because some have no tile. */
  tabs: boolean;
  firstShown: number;
  /** The tree of splits that the panes are in, and its borders. Null when one pane has the screen. */
  shape: Split | null;
  borders: Border[];
}

export interface Wishes {
  layout: Layout;
  /** With those that are not in the layout, and show only alone. */
  paneCount: number;
  focus: string;
  lastPane: string;
  firstShown: number;
  zoomed: boolean;
  treeHidden: boolean;
  /** The roles that may fold to their title, the first to go first. */
  resting?: readonly string[];
}

export const LEAST_TREE_WIDTH = 20;

/** One pane with its title, the tabs and the status line. */
export const SMALLEST_TERMINAL: Size = { cols: LEAST_ROLE.cols, rows: LEAST_ROLE.rows + 3 };

/** Tiles as many panes as fit, the focused one always. */
export function arrange(wishes: Wishes, { cols, rows }: Size): Arrangement {
  const { layout, paneCount, focus, zoomed, treeHidden, firstShown } = wishes;
  const room = cols - LEAST_ROLE.cols - 1;
  const usual = Math.min(Math.max(30, Math.round(cols * 0.28)), 56);
  const treeWidth = layout.treeWidth ? Math.max(Math.min(layout.treeWidth, room), LEAST_TREE_WIDTH) : usual;
  const treeBeside = !treeHidden && treeWidth <= room;
  const width = treeBeside ? cols - treeWidth - 1 : cols;
  const underTabs = { x: 0, y: 1, width, height: rows - 2 };
  if (!zoomed && (focus === TREE ? treeBeside : layout.order.includes(focus))) {
    for (const [area, tabs] of [
      [{ x: 0, y: 0, width, height: rows - 1 }, false],
      [underTabs, true],
    ] as const) {
      const panes = tileAndFold(wishes, area, tabs);
      if (!panes || (!tabs && panes.tiles.length < paneCount)) continue;
      const tree = treeBeside ? [{ ...area, id: TREE, x: width + 1, width: treeWidth }] : [];
      return { ...panes, tiles: [...panes.tiles, ...tree], tabs };
    }
  }
  return { tiles: [{ ...underTabs, id: focus, width: cols }], tabs: true, firstShown, shape: null, borders: [] };
}

type Tiling = Omit<Arrangement, 'tabs'>;

/** Where the tiled layout would be cramped, folds as few resting roles as make it roomy. Tabs stand in for their titles. */
function tileAndFold(wishes: Wishes, area: Rect, hasTabs: boolean): Tiling | null {
  const { layout, lastPane, resting = [] } = wishes;
  let best = tile(wishes, area);
  if (layout.preset !== 'tiled' || (best && best.shape === layout.shape)) return best;
  const foldable = resting.filter((id) => id !== lastPane && layout.order.includes(id));
  const isRoomy = ({ width, height }: Rect): boolean =>
    width >= Math.min(ROOMY.cols, area.width) && height > ROOMY.rows;
  for (let count = 1; count <= foldable.length; count++) {
    const wanted = layout.order.length - (hasTabs ? count - 1 : 0);
    if (best?.tiles.length === wanted && best.tiles.every((it) => isFolded(it) || isRoomy(it))) break;
    const folded = new Set(foldable.slice(0, count));
    const order = layout.order.filter((id) => !folded.has(id));
    const titles = hasTabs
      ? []
      : titleLines(
          layout.order.filter((id) => folded.has(id)),
          area,
        );
    if (!titles) break;
    const height = (titles[0]?.y ?? area.y + area.height) - area.y;
    // A border that was moved while these were folded has left a shape for the others.
    const shape = slotCount(layout.shape) === order.length ? layout.shape : null;
    const open = tile({ ...wishes, layout: { ...layout, order, shape } }, { ...area, height });
    if (open) best = { ...open, tiles: [...open.tiles, ...titles] };
  }
  return best;
}

export function isFolded({ height }: Rect): boolean {
  return height === 1;
}

/** In the person's own shape where that fits and hides no more panes than the preset would. */
function tile({ layout, lastPane, firstShown }: Wishes, area: Rect): Tiling | null {
  const { preset, order, shape: own } = layout;
  const usual = presetShape(preset, order.length, area);
  for (const shape of own && slotCount(own) >= slotCount(usual) ? [own, usual] : [usual]) {
    const slots = slotCount(shape);
    const at = Math.max(0, order.indexOf(lastPane));
    const wanted = at >= firstShown && at < firstShown + slots ? firstShown : at - (at % slots);
    const first = Math.max(0, Math.min(wanted, order.length - slots));
    const ids = order.slice(first, first + slots);
    const least = ids.map((id) => (isShell(id) ? LEAST_SHELL : LEAST_ROLE));
    const placed = ids.length === slots ? place(shape, area, least) : null;
    if (!placed) continue;
    const tiles = placed.rects.map((rect, index) => ({ ...rect, id: ids[index] ?? '' }));
    return { tiles, shape, borders: placed.borders, firstShown: first };
  }
  return null;
}

export function contains({ x, y, width, height }: Rect, point: { x: number; y: number }): boolean {
  return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
}

/** A tile less its title row. */
export function inside(tile: Rect): Rect {
  return { ...tile, y: tile.y + 1, height: tile.height - 1 };
}

/** The nearest tile in a direction, given as a step in x or y. */
export function neighbour(tiles: Tile[], id: string, dx: number, dy: number): string | undefined {
  const from = tiles.find((tile) => tile.id === id);
  if (!from) return undefined;
  const overlaps = (a: number, aLength: number, b: number, bLength: number): boolean =>
    a < b + bLength && b < a + aLength;
  return tiles
    .filter((to) =>
      dx ? overlaps(from.y, from.height, to.y, to.height) : overlaps(from.x, from.width, to.x, to.width),
    )
    .map((to) => ({ id: to.id, ahead: (to.x - from.x) * dx + (to.y - from.y) * dy }))
    .filter(({ ahead }) => ahead > 0)
    .sort((a, b) => a.ahead - b.ahead)[0]?.id;
}
