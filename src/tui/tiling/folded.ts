import type { Rect, Tile } from '../layout.ts';

/** Enough for a role's number, name and state. */
const LEAST_TITLE = 22;
/** Of an area's rows, the titles of folded roles take one in this many at most. */
const ROWS_FOR_EACH = 6;

/** Places the titles of folded roles along the bottom of an area, several to a row if need be. Null means too many. */
export function titleLines(ids: string[], area: Rect): Tile[] | null {
  const across = Math.ceil(ids.length / Math.max(1, Math.floor(area.height / ROWS_FOR_EACH)));
  if (across * LEAST_TITLE > area.width + 1) return null;
  const rows = Math.ceil(ids.length / across);
  return ids.map((id, index) => {
    const [row, column] = [Math.floor(index / across), index % across];
    const edge = (at: number): number => Math.round((at * (area.width + 1)) / across);
    const end = index === ids.length - 1 ? area.width + 1 : edge(column + 1);
    return {
      id,
      x: area.x + edge(column),
      y: area.y + area.height - rows + row,
      width: end - edge(column) - 1,
      height: 1,
    };
  });
}
