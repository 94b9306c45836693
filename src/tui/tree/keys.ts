import type { TicketSummary } from '../../api/tickets.ts';
import type { Change } from '../../features/changes/index.ts';
import type { Binding } from '../actions/binding.ts';
import { offerCancel, reviseChange, startChange } from '../actions/changes.ts';
import { readTicket, showTimeline } from '../actions/read.ts';
import { reassign } from '../actions/reassign.ts';
import { offerUndo } from '../actions/undo.ts';
import { newTicket } from '../actions/write.ts';
import { help } from '../dialogs/help.ts';
import { focusOn } from '../focus.ts';
import { visit } from '../inbox/visit.ts';
import type { Key } from '../input/keys.ts';
import { openReview, review } from '../review/open.ts';
import { openDialog, type Ui } from '../ui.ts';
import { answer, archive, edit, goToPane, release, toggleArchive } from './actions.ts';
import { fold, move, selectedRow, setTree, typeFilter } from './moves.ts';
import type { TreeRow } from './rows.ts';

const PAGE = 10;
const FAR = Number.MAX_SAFE_INTEGER;
const MOVES: Record<string, number> = {
  Up: -1,
  k: -1,
  Down: 1,
  j: 1,
  PageUp: -PAGE,
  PageDown: PAGE,
  Home: -FAR,
  g: -FAR,
  End: FAR,
  G: FAR,
};

/** The keys of the focused tree. They need no prefix. */
export const TREE_KEYS: Omit<Binding, 'id'>[] = [
  {
    keys: Object.keys(MOVES),
    label: '↑↓ j k',
    summary: 'move; g and G go to the ends',
    run: (ui, key) => move(ui, MOVES[key] ?? 0),
  },
  {
    keys: ['Left', 'h', 'Right', 'l', 'Space'],
    label: '←→ Space',
    summary: 'fold or unfold',
    run: onRow((ui, row, key) => fold(ui, row, key === 'Space' ? row.fold === 'open' : key === 'Left' || key === 'h')),
  },
  { keys: ['Enter'], summary: 'do what the change needs of you, or else read', run: onRow(open) },
  { keys: ['o'], summary: 'read the ticket and its replies', run: onTicket((ui, { id }) => readTicket(ui, id)) },
  { keys: ['v'], summary: 'review the change', run: onChange((ui, { id }) => review(ui, id)) },
  { keys: ['R'], summary: 'revise the change, and send it back', run: onChange(reviseChange) },
  { keys: ['c'], summary: 'cancel the change or the task', run: onTicket(offerCancel) },
  { keys: ['N'], summary: 'start a change', run: startChange },
  { keys: ['/'], summary: 'filter by role, state or text', run: (ui) => setTree(ui, { typing: true }) },
  { keys: ['t'], summary: 'show what happened to it', run: onTicket((ui, { id }) => showTimeline(ui, id)) },
  { keys: ['p'], summary: "go to its role's pane", run: onTicket(goToPane) },
  { keys: ['e'], summary: 'open it in $EDITOR', run: onRow((ui, { file }) => file && edit(ui, file)) },
  {
    keys: ['a'],
    summary: 'answer it, or review what awaits approval',
    run: onRow((ui, row) => row.ticket && answer(ui, { ...row, ticket: row.ticket })),
  },
  {
    keys: ['r'],
    summary: 'reassign the task',
    run: onTicket((ui, { id, to, seq }) => reassign(ui, id, to, `Give ${seq} to`)),
  },
  { keys: ['s'], summary: 'send a waiting ticket anyway', run: onTicket(release) },
  {
    keys: ['d', 'D'],
    summary: "show the task's diff, or its thread's",
    run: onTicket((ui, { id }, key) => openReview(ui, { reference: id, thread: key === 'D' })),
  },
  {
    keys: ['u', 'U'],
    summary: 'undo the task, or take its undo back',
    run: onTicket((ui, ticket, key) => offerUndo(ui, ticket, { thread: false, redo: key === 'U' })),
  },
  {
    keys: ['M'],
    summary: "merge the change, or the thread's branch",
    run: onTicket((ui, { id }) => openReview(ui, { reference: id, thread: true, merging: true })),
  },
  { keys: ['n'], summary: 'write a new ticket', run: (ui) => newTicket(ui) },
  { keys: ['x'], summary: 'archive its finished thread', run: onTicket((ui, ticket) => archive(ui, ticket)) },
  { keys: ['X'], summary: 'archive every finished thread', run: (ui) => archive(ui) },
  { keys: ['A'], summary: 'show or hide the archive', run: toggleArchive },
  { keys: ['?'], summary: 'list these keys', run: listKeys },
  { keys: ['Escape', 'q'], label: 'Esc q', summary: 'clear the filter, or go back to the pane', run: leave },
];

export function treeKey(ui: Ui, key: Key): void {
  if (ui.store.getState().tree.typing) typeFilter(ui, key);
  else TREE_KEYS.find(({ keys }) => keys.includes(key.name))?.run(ui, key.name);
}

function onRow(action: (ui: Ui, row: TreeRow, key: string) => void): Binding['run'] {
  return (ui, key) => {
    const row = selectedRow(ui);
    if (row) action(ui, row, key);
  };
}

function onTicket(action: (ui: Ui, ticket: TicketSummary, key: string) => void): Binding['run'] {
  return onRow((ui, row, key) => (row.ticket ? action(ui, row.ticket, key) : open(ui, row)));
}

function onChange(action: (ui: Ui, change: Change) => void): Binding['run'] {
  return onRow((ui, row) => {
    const change = ui.store.getState().snapshot.status.changes.find(({ id }) => id === row.change);
    if (change) action(ui, change);
    else ui.say('This is no part of a change. N starts one.', 'error');
  });
}

function open(ui: Ui, row: TreeRow): void {
  if (row.need && row.change === row.key) visit(ui, row.need, { answerAtOnce: true });
  else if (row.ticket) readTicket(ui, row.ticket.id);
  else if (row.fold) fold(ui, row, row.fold === 'open');
  else ui.say(`Not routed: ${row.note}`, 'error');
}

function listKeys(ui: Ui): void {
  const rows = TREE_KEYS.map(({ label, keys, summary }): [string, string] => [label ?? keys.join(' '), summary]);
  openDialog(ui, help([{ heading: 'In the ticket tree', rows }]));
}

function leave(ui: Ui, key: string): void {
  const { tree, lastPane } = ui.store.getState();
  if (tree.filter && key === 'Escape') setTree(ui, { filter: '' });
  else focusOn(ui, lastPane);
}
