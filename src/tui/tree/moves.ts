import { applyKey } from '../dialogs/editor.ts';
import type { Key } from '../input/keys.ts';
import type { Ui } from '../ui.ts';
import { selectedIndex, type TreeRow, treeRows } from './rows.ts';
import type { TreeState } from './state.ts';

const LONGEST_FILTER = 100;

export function setTree(ui: Ui, change: Partial<TreeState>): void {
  const { snapshot, tree: before } = ui.store.getState();
  const tree = { ...before, ...change };
  ui.store.setState({ tree: { ...tree, index: selectedIndex(treeRows(snapshot, tree), tree) } });
}

export function selectedRow(ui: Ui): TreeRow | undefined {
  const { snapshot, tree } = ui.store.getState();
  const rows = treeRows(snapshot, tree);
  return rows[selectedIndex(rows, tree)];
}

export function move(ui: Ui, by: number): void {
  const { snapshot, tree } = ui.store.getState();
  const rows = treeRows(snapshot, tree);
  const index = Math.max(0, Math.min(selectedIndex(rows, tree) + by, rows.length - 1));
  setTree(ui, { selected: rows[index]?.key ?? null, line: null });
}

export function fold(ui: Ui, { key }: TreeRow, shut: boolean): void {
  const { tree } = ui.store.getState();
  const [folded, unfolded] = [new Set(tree.folded), new Set(tree.unfolded)];
  (shut ? folded : unfolded).add(key);
  (shut ? unfolded : folded).delete(key);
  setTree(ui, { selected: key, folded, unfolded });
}

/** The tree narrows as the filter is typed. Enter keeps it, and Esc drops it. */
export function typeFilter(ui: Ui, key: Key): void {
  const { filter } = ui.store.getState().tree;
  if (key.name === 'Enter') setTree(ui, { typing: false });
  else if (key.name === 'Escape' || key.name === 'C-c') setTree(ui, { typing: false, filter: '' });
  else if (key.name === 'Up' || key.name === 'Down') move(ui, key.name === 'Up' ? -1 : 1);
  else {
    const { before, after } = applyKey({ before: filter, after: '' }, key, false);
    setTree(ui, { filter: (before + after).slice(0, LONGEST_FILTER), selected: null, line: null });
  }
}
