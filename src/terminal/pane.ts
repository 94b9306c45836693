import { EventEmitter } from 'node:events';
import { inert } from '../support/text.ts';
import { PASTE_END, PASTE_START, type Scrollback } from './cells.ts';
import { Emulator } from './emulator.ts';
import { type Program, Pty } from './pty.ts';

/** Below this, agents' states can no longer be read from their screens. */
const MIN_SIZE = { cols: 40, rows: 10 };
const INITIAL_SIZE = { cols: 100, rows: 30 };

interface PaneEvents {
  /** The screen may look different. */
  change: [];
  exit: [cause: string];
}

/** A screen and the program that draws on it. The pane outlives its programs. */
export class Pane extends EventEmitter<PaneEvents> {
  screen: Emulator = new Emulator(INITIAL_SIZE.cols, INITIAL_SIZE.rows);
  readonly #least: typeof MIN_SIZE;
  #pty: Pty | null = null;

  constructor(least: typeof MIN_SIZE = MIN_SIZE) {
    super();
    // Each client that shows the pane listens.
    this.setMaxListeners(0);
    this.#least = least;
  }

  get running(): boolean {
    return this.#pty?.running ?? false;
  }

  /** Runs a program on a fresh screen. Any earlier one must have been ended. */
  start(program: Program): { pid: number; tag: string } {
    const { cols, rows } = this.screen;
    const screen = new Emulator(cols, rows, (reply) => pty.write(reply));
    const pty: Pty = new Pty(program, cols, rows, {
      output: (data) => {
        screen.write(data);
        this.emit('change');
      },
      exit: (cause) => {
        if (this.#pty === pty) this.emit('exit', cause);
      },
    });
    this.screen = screen;
    this.#pty = pty;
    this.emit('change');
    return { pid: pty.pid, tag: pty.tag };
  }

  write(data: string | Buffer): void {
    this.#pty?.write(data);
  }

  /** The person's keys. */
  type(bytes: Buffer): void {
    this.write(bytes);
  }

  async scrollback(): Promise<Scrollback> {
    return this.screen.scrollback();
  }

  /** Enters text as a terminal pastes it. */
  paste(text: string): void {
    this.write(this.screen.modes.bracketedPaste ? PASTE_START + text + PASTE_END : text);
  }

  /** Shows a message of our own below the program's last output. */
  announce(message: string): void {
    this.screen.write(`\x1b[0m\r\n\x1b[J\x1b[33m${inert(message).replaceAll('\n', '\r\n')}\x1b[0m\r\n`);
    this.emit('change');
  }

  resize(wantedCols: number, wantedRows: number): void {
    const cols = Math.max(wantedCols, this.#least.cols);
    const rows = Math.max(wantedRows, this.#least.rows);
    if (cols === this.screen.cols && rows === this.screen.rows) return;
    this.screen.resize(cols, rows);
    this.#pty?.resize(cols, rows);
    this.emit('change');
  }

  /** Ends the program and all that it started, without an `exit` event. */
  async end(): Promise<void> {
    const pty = this.#pty;
    this.#pty = null;
    await pty?.end();
  }
}
