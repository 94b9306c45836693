import type { Preset } from '../../api/layout.ts';
import { evenSplit, type Split } from '../../terminal/splits.ts';
import type { Rect, Size } from '../layout.ts';

/** Inside sizes: the least at which an agent's state can be read, and the least at which its dialogs show whole. */
export const LEAST_ROLE: Size = { cols: 40, rows: 10 };
export const ROOMY: Size = { cols: 60, rows: 12 };
export const LEAST_SHELL: Size = { cols: 12, rows: 2 };

/** The main pane's share, against 1 for the side panes. */
const MAIN_WEIGHT = 1.5;

/** A preset's shape for as many of `count` panes as fit in an area, and for one at least. */
export function presetShape(preset: Preset, count: number, area: Rect): Split {
  const across = Math.max(1, Math.floor((area.width + 1) / (LEAST_ROLE.cols + 1)));
  const down = Math.max(1, Math.floor(area.height / (LEAST_ROLE.rows + 1)));
  if (preset === 'tiled') return grid(Math.max(1, Math.min(count, across * down)), across, down, area);
  if (preset === 'columns') return line('x', Math.min(count, across));
  if (preset === 'rows' || across === 1 || count < 2) return line('y', Math.min(count, down));
  const side = line('y', Math.min(count - 1, down));
  return {
    axis: 'x',
    parts: [
      { weight: MAIN_WEIGHT, split: null },
      { weight: 1, split: side },
    ],
  };
}

function line(axis: Split['axis'], count: number): Split {
  return evenSplit(axis, new Array(Math.max(1, count)).fill(null));
}

/** With the number of columns that leaves panes furthest above the roomy size in their tighter direction. */
function grid(count: number, mostAcross: number, mostDown: number, area: Rect): Split {
  const score = (across: number): number => {
    const down = Math.ceil(count / across);
    const [cols, rows] = [Math.floor((area.width + 1) / across) - 1, Math.floor(area.height / down) - 1];
    return down > mostDown ? 0 : Math.min(cols / ROOMY.cols, rows / ROOMY.rows);
  };
  const choices = Array.from({ length: Math.min(count, mostAcross) }, (_, index) => index + 1);
  const across = choices.reduce((best, choice) => (score(choice) > score(best) ? choice : best));
  const rows = Array.from({ length: Math.ceil(count / across) }, (_, row) => Math.min(across, count - row * across));
  return evenSplit(
    'y',
    rows.map((inRow) => (inRow > 1 ? line('x', inRow) : null)),
  );
}
