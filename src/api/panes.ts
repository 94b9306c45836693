import type { Cursor, Modes, RowChange, Scrollback } from '../terminal/cells.ts';
import type { Colours } from '../terminal/queries.ts';
import type { Notification, Request } from './connection.ts';
import type { Layout } from './layout.ts';

// The part of the contract that is about panes.

/** What all clients share of the screen. */
export interface SharedLayout {
  layout: Layout;
  /** The ids of the open shells, oldest first. */
  shells: string[];
}

/** Starts the flow of frames. */
export const watch: Request<undefined, SharedLayout> = { method: 'watch' };
export const layoutChanged: Notification<SharedLayout> = { method: 'layout' };
export const arrange: Notification<Layout> = { method: 'arrange' };
/** Starts a shell in the folder of the pane `beside`. The layout has a place for it. */
export const openShell: Request<{ id: string; beside: string; layout: Layout }, void> = { method: 'open-shell' };
export const closeShell: Request<{ id: string }, void> = { method: 'close-shell' };
export const scrollback: Request<{ pane: string }, Scrollback | null> = { method: 'scrollback' };

interface PaneSize {
  cols: number;
  rows: number;
}

export interface View {
  /** The panes that the client shows, by id. */
  sizes: Record<string, PaneSize>;
  /** The pane that gets its keys. Null while none does, or its terminal's window is not in front. */
  focus: string | null;
}

export const view: Notification<View> = { method: 'view' };
export const colours: Notification<Partial<Colours>> = { method: 'colours' };

export interface Input {
  pane: string;
  /** One character for each byte. */
  bytes: string;
}

export const input: Notification<Input> = { method: 'input' };
/** What the mouse did. It is not typing, so it keeps no ticket waiting. */
export const pointer: Notification<Input> = { method: 'pointer' };

export interface Frame {
  pane: string;
  height: number;
  /** Only the rows that changed. */
  rows: RowChange[];
  cursor: Cursor;
  /** Only when they changed. */
  modes?: Modes;
  /** Text that the program would like to put on the clipboard. */
  offer?: string;
  bell?: true;
}

export const frames: Notification<Frame[]> = { method: 'frames' };
