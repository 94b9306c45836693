// The client has two threads, and this is what they say to each other.
// The terminal thread (run.ts) carries keys to the host and cells to the terminal, and does nothing slow.
// The UI thread (ui-thread.ts) has all the rest: the state, the keymap, dialogs, the server's snapshots and Ink.
import { Duplex } from 'node:stream';
import type { MessagePort, Worker } from 'node:worker_threads';
import { Connection, type Notification, type Request } from '../api/connection.ts';
import type { Cursor, Row } from '../terminal/cells.ts';
import type { KeySource } from './actions/keymap.ts';
import type { PaneSummary } from './crop.ts';
import type { Token } from './input/tokenizer.ts';
import type { Rect, Size } from './layout.ts';

/** A connection to the other thread. The UI thread also sends on it what is meant for the host. */
export function connectThread(port: MessagePort | Worker): Connection {
  const stream = new Duplex({
    decodeStrings: false,
    read() {},
    write(text: string, _encoding, done) {
      port.postMessage(text);
      done();
    },
  });
  port.on('message', (text: string) => stream.push(text));
  return new Connection(stream);
}

// To the UI thread.

export interface Opening {
  root: string;
  readOnly: boolean;
  /** They outrank the project's. */
  keys: KeySource[];
  /** The person has come from another project's screen, to see what needs them here. */
  switched?: boolean;
  /** Only this change's review is shown, and no pane. Empty for the next that waits. */
  review?: string;
  size: Size;
}

/** Attaches to the server and the host. Nothing is drawn before the first `resized`. */
export const open: Request<Opening, { prefix: string; mouse: boolean }> = { method: 'open' };
/** The terminal is this large, and must be drawn afresh. */
export const resized: Notification<Size> = { method: 'resized' };
/** Sent before whatever needs it, since a pane changes too often to report each time. */
export const paneSummaries: Notification<[id: string, PaneSummary][]> = { method: 'pane-summaries' };

/** The screen number of a terminal on which nothing has been drawn yet. */
export const NO_SCREEN = -1;

/** Input that does not go straight to a pane. */
export interface Typed {
  tokens: Token[];
  /** Numbers the messages that may change where later keys go. */
  count: number;
  /** That of the picture which was on the terminal. */
  screenNumber: number;
}

export const tokens: Notification<Typed> = { method: 'tokens' };
/** A pane's program would like to have this copied. */
export const offered: Notification<string> = { method: 'offered' };

// To the terminal thread.

export interface Route {
  focus: string;
  /** Whether the focused pane gets every key but the prefix. Otherwise the UI thread must see them all. */
  direct: boolean;
  /** The `count` of the last tokens that this takes into account. */
  count: number;
}

export const route: Notification<Route> = { method: 'route' };

export interface Layer extends Rect {
  rows: Row[];
}

/** All of the screen except the inside of live panes. */
export interface Picture {
  /** Set when the terminal must be cleared first. */
  clear: Size | null;
  /** False when nothing has moved. `layers` then has only those that changed. */
  whole: boolean;
  layers: Layer[];
  /** Where each live pane goes. */
  panes: [id: string, Rect][];
  /** A dialog, which covers panes too. */
  overlay: Layer | null;
  /** Null for that of the focused pane. */
  cursor: Cursor | null;
  /** See `UiState`. */
  screenNumber: number;
}

export const picture: Notification<Picture> = { method: 'picture' };
/** Bytes for the terminal that draw nothing, such as a bell. */
export const signal: Notification<string> = { method: 'signal' };
/** How many milliseconds ago the person last pressed a key or a button. */
export const quietFor: Request<undefined, number> = { method: 'quiet-for' };
/** Gives the terminal to another program, until `reclaim`. */
export const lend: Request<undefined, void> = { method: 'lend' };
export const reclaim: Notification<undefined> = { method: 'reclaim' };
/** The processes that must end with the client. */
export const children: Notification<number[]> = { method: 'children' };
export const detach: Notification<undefined> = { method: 'detach' };
/** Detaches, and attaches to the team of the project at this root. */
export const switchTo: Notification<string> = { method: 'switch-to' };
