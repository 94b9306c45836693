import type { ChildProcess } from 'node:child_process';
import type { StoreApi } from 'zustand/vanilla';
import type { Connection } from '../api/connection.ts';
import { type Layout, tiledRoles, withPanes } from '../api/layout.ts';
import type { SharedLayout } from '../api/panes.ts';
import type { Recap } from '../api/recap.ts';
import type { RoleStatus } from '../api/status.ts';
import { messageOf } from '../support/errors.ts';
import type { Keymap } from './actions/keymap.ts';
import type { Copy } from './copy/state.ts';
import type { PaneSummary } from './crop.ts';
import type { Dialog } from './dialogs/dialog.tsx';
import type { OtherProject } from './inbox/projects.ts';
import { type Arrangement, arrange, type Size } from './layout.ts';
import type { ServerState } from './server-link.ts';
import { restingRoles } from './tiling/resting.ts';
import { INITIAL_TREE, type TreeState } from './tree/state.ts';

/** All that one client's screen depends on, except the inside of panes. */
export interface UiState extends SharedLayout, ServerState {
  size: Size;
  /** A pane's id, or the tree's. */
  focus: string;
  /** The pane to return to from the tree. */
  lastPane: string;
  /** When only some panes fit, the place in the layout's order of the first that is shown. */
  firstShown: number;
  /** Whether the terminal's window is in front. */
  inFront: boolean;
  /** The panes that show their scrollback, by id. */
  copies: Readonly<Record<string, Copy | undefined>>;
  /** What was copied last. */
  copied: string;
  /** What a pane's program would like to have copied. */
  offer: string;
  zoomed: boolean;
  /** The role for whose dialog we zoomed, if it was not the person who did. */
  zoomedFor: string | null;
  treeHidden: boolean;
  /** Whether resting roles fold when room is short, and those that may now. It lags, so that nothing moves under the keys. */
  folding: boolean;
  resting: string[];
  /** The prefix has been pressed, and the next key is a command. */
  prefixed: boolean;
  dialog: Dialog | null;
  /** Goes up when something takes the keys that the person could not foresee. Keys typed before it is drawn are dropped. */
  screenNumber: number;
  message: { text: string; tone: 'plain' | 'error' } | null;
  tree: TreeState;
  /** What happened while the person was away, until they have seen it. */
  recap: Recap | null;
  projects: OtherProject[];
  /** The time from which ages are counted. */
  now: number;
}

export function initialState(server: ServerState, layout: SharedLayout, size: Size): UiState {
  const [lead = ''] = tiledRoles(server.snapshot.status.roles);
  return {
    ...layout,
    ...server,
    size,
    focus: lead,
    lastPane: lead,
    firstShown: 0,
    inFront: true,
    copies: {},
    copied: '',
    offer: '',
    zoomed: false,
    zoomedFor: null,
    treeHidden: false,
    folding: true,
    resting: restingRoles(server.snapshot.status.roles, layout.shells).filter((id) => id !== lead),
    prefixed: false,
    dialog: null,
    screenNumber: 0,
    message: null,
    tree: INITIAL_TREE,
    recap: null,
    projects: [],
    now: Date.now(),
  };
}

/** What keys and dialogs act on. */
export interface Ui {
  readonly store: StoreApi<UiState>;
  /** As they were when the last key came. */
  readonly panes: ReadonlyMap<string, PaneSummary>;
  /** The connection to the terminal thread, and through it to the host. */
  readonly rpc: Connection;
  readonly keymap: Keymap;
  readonly prefix: string;
  /** The team takes no keys and no changes from this client. */
  readonly readOnly: boolean;
  /** Runs a row of the command table on the server. */
  command<Output = unknown>(name: string, input: Record<string, unknown>): Promise<Output>;
  type(pane: string, bytes: string): void;
  /** Keeps further keys waiting until `work` is done, as it decides where they go. */
  holdKeys(work: Promise<unknown>): void;
  /** Puts text on the clipboard of the person's terminal. Returns what went wrong, if that is known. */
  copy(text: string): Promise<string | null>;
  /** Shows a line in the status bar for a few seconds. */
  say(text: string, tone?: 'plain' | 'error'): void;
  /** Lends the terminal to a program such as an editor, and takes it back when `work` is done. */
  suspend(work: () => Promise<void>): Promise<void>;
  /** Has a program ended if it outlasts the client. */
  endWithClient(child: ChildProcess): void;
  detach(): void;
  /** Leaves this team for that of another project. */
  switchTo(root: string): void;
  stopTeam(): void;
}

/** Runs something on the side, and says how it went: the text that it returns, or its error. */
export function attempt(ui: Ui, work: () => Promise<string | undefined>): void {
  work().then(
    (text) => text && ui.say(text),
    (error) => ui.say(messageOf(error), 'error'),
  );
}

export function openDialog(ui: Ui, dialog: Dialog): void {
  ui.store.setState({ dialog });
}

/** For a dialog that comes late, or that the person did not name. Null leaves the keys to what has the focus. */
export function openUnseen(ui: Ui, dialog: Dialog | null): void {
  ui.store.setState(({ screenNumber }) => ({ dialog, screenNumber: screenNumber + 1 }));
}

/** In the order of their numbers: roles keep theirs wherever they are moved. */
export function paneIds({ snapshot, shells }: UiState): string[] {
  return [...snapshot.status.roles.map(({ id }) => id), ...shells];
}

export function layoutOf(state: UiState): Layout {
  return withPanes(state.layout, [...tiledRoles(state.snapshot.status.roles), ...state.shells]);
}

export function arrangementOf(state: UiState): Arrangement {
  return arrange({ ...state, layout: layoutOf(state), paneCount: paneIds(state).length }, state.size);
}

/** The role that a key means: the focused one, or from the tree the one that was focused last. */
export function currentRole({ snapshot, lastPane }: UiState): RoleStatus | undefined {
  return snapshot.status.roles.find(({ id }) => id === lastPane);
}
