import { inside, type Size, TREE } from './layout.ts';
import { treeRows } from './tree/rows.ts';
import { arrangementOf, layoutOf, paneIds, type Ui, type UiState } from './ui.ts';

export function focusOn(ui: Ui, id: string | undefined): void {
  if (id === TREE) ui.store.setState({ focus: id, treeHidden: false });
  else if (id !== undefined) ui.store.setState((state) => focused(state, id));
}

/** The state with news from the server in it. If the focused pane has gone, the one before it takes over. */
export function withNews(state: UiState, news: Partial<UiState>): UiState {
  const next = { ...state, ...news, tree: pinned(state) };
  const ids = paneIds(next);
  if (ids.includes(next.lastPane)) return next;
  const { order } = layoutOf(state);
  const heir = order.slice(0, order.indexOf(state.lastPane)).findLast((id) => ids.includes(id)) ?? ids[0] ?? '';
  const moved = focused({ ...next, zoomed: false, copies: { ...next.copies, [state.lastPane]: undefined } }, heir);
  return state.focus === TREE ? { ...moved, focus: TREE } : moved;
}

/** Rows change places as work goes on, and the one that the person is about to act on must stay selected. */
function pinned({ snapshot, tree, focus }: UiState): UiState['tree'] {
  if (focus !== TREE || tree.selected !== null || tree.typing) return tree;
  return { ...tree, selected: treeRows(snapshot, tree)[0]?.key ?? null };
}

function focused(state: UiState, id: string): UiState {
  const unzoomed = state.zoomedFor && state.zoomedFor !== id && { zoomed: false, zoomedFor: null };
  const resting = state.resting.filter((other) => other !== id);
  const next = { ...state, ...unzoomed, resting, focus: id, lastPane: id };
  return { ...next, firstShown: arrangementOf(next).firstShown };
}

/** Agents' dialogs are cut off, or lose their question, in a pane that is smaller than this. */
const DIALOG_ROOM: Size = { cols: 60, rows: 18 };
/** A tile with this share of the rows would gain little from a zoom. */
const MOST_OF_THE_SCREEN = 0.75;

/** Goes to a role that shows a dialog, and zooms until that is answered if its tile is too small. */
export function showDialogOf(ui: Ui, role: string): void {
  focusOn(ui, role);
  const state = ui.store.getState();
  const tile = arrangementOf(state).tiles.find(({ id }) => id === role);
  if (!tile || state.zoomed) return;
  const { width, height } = inside(tile);
  // An agent fits a long dialog to its pane by leaving lines out.
  const isFull = (ui.panes.get(role)?.lastUsed ?? 0) >= height - 2 && height < state.size.rows * MOST_OF_THE_SCREEN;
  if (width < DIALOG_ROOM.cols || height < DIALOG_ROOM.rows || isFull)
    ui.store.setState({ zoomed: true, zoomedFor: role });
}
