import type { Socket } from 'node:net';
import type { Frame } from '../api/panes.ts';
import type { Cursor, Modes } from '../terminal/cells.ts';
import { Mirror } from '../terminal/mirror.ts';
import type { Pane } from '../terminal/pane.ts';

/**
 * Panes that keep changing are sent this often, all in one message: a frame costs more in waking two processes than
 * in cells. The first change after a rest goes at once.
 */
const FRAME_MS = { focused: 25, other: 66 };
/** This many changes after a key skip that wait, as a program may write its echo in parts. */
const ECHOES = 3;
/** A program that begins a synchronized update and does not end it is shown anyway after this long. */
const SYNC_PATIENCE_MS = 250;

interface Watched {
  id: string;
  pane: Pane;
  mirror: Mirror;
  onChange(): void;
  echoes: number;
  syncingSince: number | null;
  /** As last sent. */
  cursor: Cursor | null;
  modes: Modes | null;
  offer: object | null;
  bells: number;
}

/** Sends one client what changes in the panes that it shows. */
export class FrameStream {
  readonly #socket: Socket;
  readonly #send: (frames: Frame[]) => void;
  readonly #watched = new Map<string, Watched>();
  readonly #dirty = new Set<Watched>();
  #sentAt = 0;
  #focus: string | null = null;
  #timer: NodeJS.Timeout | undefined;

  constructor(socket: Socket, send: (frames: Frame[]) => void) {
    this.#socket = socket;
    this.#send = send;
    socket.on('drain', () => this.#schedule());
  }

  /** From now on, follows exactly these panes. */
  follow(panes: Map<string, Pane>, focus: string | null = null): void {
    this.#focus = focus;
    for (const [id, watched] of this.#watched) {
      if (panes.get(id) === watched.pane) continue;
      watched.pane.off('change', watched.onChange);
      this.#watched.delete(id);
      this.#dirty.delete(watched);
    }
    const added = [...panes].filter(([id]) => !this.#watched.has(id)).map(([id, pane]) => this.#watch(id, pane));
    this.#flush(added);
  }

  expectEcho(id: string): void {
    const watched = this.#watched.get(id);
    if (watched) watched.echoes = ECHOES;
  }

  #watch(id: string, pane: Pane): Watched {
    const onChange = (): void => {
      this.#dirty.add(watched);
      if (watched.echoes-- > 0) this.#flush([watched]);
      else this.#schedule();
    };
    const { offer, bells } = pane.screen;
    const unsent = { mirror: new Mirror(), cursor: null, modes: null };
    const watched: Watched = { id, pane, onChange, offer, bells, echoes: 0, syncingSince: null, ...unsent };
    pane.on('change', onChange);
    this.#watched.set(id, watched);
    this.#dirty.add(watched);
    return watched;
  }

  #schedule(): void {
    if (this.#timer || this.#dirty.size === 0) return;
    const flushAll = (): void => {
      this.#timer = undefined;
      this.#sentAt = performance.now();
      this.#flush([...this.#dirty]);
    };
    const watched = [...this.#dirty].some(({ id }) => id === this.#focus);
    const wait = this.#sentAt + FRAME_MS[watched ? 'focused' : 'other'] - performance.now();
    if (wait > 0) this.#timer = setTimeout(flushAll, Math.ceil(wait));
    else flushAll();
  }

  #flush(panes: Watched[]): void {
    // A client that is behind gets the latest screen when it has caught up, not every screen between.
    if (this.#socket.writableNeedDrain) return;
    const frames: Frame[] = [];
    let unfinished = false;
    for (const watched of panes) {
      if (isMidUpdate(watched)) {
        unfinished = true;
        continue;
      }
      this.#dirty.delete(watched);
      const frame = frameOf(watched);
      if (frame) frames.push(frame);
    }
    if (frames.length > 0) this.#send(frames);
    if (unfinished) this.#schedule();
  }
}

function isMidUpdate(watched: Watched): boolean {
  watched.syncingSince = watched.pane.screen.synchronizing ? (watched.syncingSince ?? performance.now()) : null;
  return watched.syncingSince !== null && performance.now() - watched.syncingSince < SYNC_PATIENCE_MS;
}

function frameOf(watched: Watched): Frame | null {
  const { screen } = watched.pane;
  const { cursor, modes, offer, bells } = screen;
  const frame: Frame = { pane: watched.id, height: screen.rows, rows: watched.mirror.changes(screen), cursor };
  if (differ(modes, watched.modes)) frame.modes = modes;
  if (offer && offer !== watched.offer) frame.offer = offer.text;
  if (bells > watched.bells) frame.bell = true;
  const changed = frame.rows.length > 0 || differ(cursor, watched.cursor) || frame.modes || frame.offer || frame.bell;
  watched.cursor = cursor;
  watched.modes = modes;
  watched.offer = offer;
  watched.bells = bells;
  return changed ? frame : null;
}

function differ<Flat extends object>(now: Flat, sent: Flat | null): boolean {
  for (const key in now) if (now[key] !== sent?.[key]) return true;
  return false;
}
