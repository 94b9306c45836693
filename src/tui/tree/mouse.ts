import { focusOn } from '../focus.ts';
import { TREE } from '../layout.ts';
import { treeRect } from '../tree-rect.ts';
import { arrangementOf, type Ui } from '../ui.ts';
import { treeKey } from './keys.ts';
import { move, setTree } from './moves.ts';
import { treeProps } from './tree.tsx';

/** Selects the row at a place inside the tree's rectangle. A click on its arrow folds it, and a second one reads it. */
export function treeClick(ui: Ui, x: number, y: number): void {
  const state = ui.store.getState();
  const tile = arrangementOf(state).tiles.find(({ id }) => id === TREE);
  const lines = tile ? treeProps(state, treeRect(state, tile)).lines : [];
  const line = lines[y];
  focusOn(ui, TREE);
  if (!line) return;
  setTree(ui, { selected: line.row, line: lines.findIndex(({ row }) => row === line.row), typing: false });
  if (line.key === line.row && x < line.lead.length) treeKey(ui, { name: 'Space', text: ' ' });
  else if (line.selected) treeKey(ui, { name: 'Enter', text: '' });
}

/** Scrolls by rows, down when `by` is positive. The tree takes the focus, as without it it shows its top. */
export function treeScroll(ui: Ui, by: number): void {
  focusOn(ui, TREE);
  move(ui, by);
}
