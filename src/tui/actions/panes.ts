import { paneLabels } from '../chrome/pane-labels.ts';
import { picker } from '../dialogs/picker.tsx';
import { focusOn } from '../focus.ts';
import { neighbour, TREE } from '../layout.ts';
import { restingRoles } from '../tiling/resting.ts';
import { arrangementOf, layoutOf, openDialog, paneIds, type Ui } from '../ui.ts';
import type { Binding } from './binding.ts';

/** In the order of vi's h, j, k and l. */
export const DIRECTIONS: Record<string, [dx: number, dy: number]> = {
  Left: [-1, 0],
  Down: [0, 1],
  Up: [0, -1],
  Right: [1, 0],
};

export const PANE_BINDINGS: Binding[] = [
  {
    id: 'tree',
    keys: ['t'],
    summary: 'go to the ticket tree, and back',
    hint: 'tree',
    run(ui) {
      const { focus, lastPane } = ui.store.getState();
      focusOn(ui, focus === TREE ? lastPane : TREE);
    },
  },
  {
    id: 'toggle-tree',
    keys: ['T'],
    summary: 'hide or show the tree',
    run: (ui) => ui.store.setState(({ treeHidden, lastPane }) => ({ treeHidden: !treeHidden, focus: lastPane })),
  },
  {
    id: 'zoom',
    keys: ['z'],
    summary: 'zoom the focused pane, or stop',
    hint: 'zoom',
    run: (ui) => ui.store.setState(({ zoomed }) => ({ zoomed: !zoomed, zoomedFor: null })),
  },
  {
    id: 'toggle-folding',
    keys: ['F'],
    summary: 'stop folding resting roles, or start again',
    run(ui) {
      ui.store.setState(({ folding, snapshot, shells }) => ({
        folding: !folding,
        resting: folding ? [] : restingRoles(snapshot.status.roles, shells),
      }));
      ui.say(ui.store.getState().folding ? 'Resting roles fold when room is short.' : 'No role folds.');
    },
  },
  {
    id: 'focus-number',
    keys: [...'123456789'],
    label: '1-9',
    summary: 'focus the pane of that number',
    hint: 'focus',
    run: (ui, key) => focusOn(ui, paneIds(ui.store.getState())[Number(key) - 1]),
  },
  {
    id: 'redraw',
    keys: ['C-l'],
    summary: 'draw the whole screen again',
    run: (ui) => ui.store.setState(({ size }) => ({ size: { ...size } })),
  },
  { id: 'focus-next', keys: ['o'], summary: 'focus the next pane', run: (ui) => step(ui, 1) },
  { id: 'focus-list', keys: ['w'], summary: 'choose a pane from a list', run: choosePane },
  {
    id: 'focus-direction',
    keys: Object.keys(DIRECTIONS),
    label: 'arrows',
    summary: 'focus the pane on that side',
    run(ui, key) {
      const state = ui.store.getState();
      const [dx, dy] = DIRECTIONS[key] ?? [0, 0];
      const { tiles, tabs } = arrangementOf(state);
      const next = neighbour(tiles, state.focus, dx, dy);
      if (next || !tabs) focusOn(ui, next);
      else step(ui, dx + dy);
    },
  },
];

function choosePane(ui: Ui): void {
  const state = ui.store.getState();
  const choices = paneLabels(state).map(({ id, number, name, detail, state: label }) => ({
    label: `${number} ${name}`,
    detail: [detail, label?.text].filter(Boolean).join(' · '),
    choose: () => focusOn(ui, id),
  }));
  openDialog(ui, picker('Go to', choices, paneIds(state).indexOf(state.lastPane)));
}

function step(ui: Ui, by: number): void {
  const state = ui.store.getState();
  const ids = [...new Set([...layoutOf(state).order, ...paneIds(state)])];
  focusOn(ui, ids.at((ids.indexOf(state.lastPane) + by) % ids.length));
}
