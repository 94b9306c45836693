import { writeSync } from 'node:fs';
import { onExit } from 'signal-exit';
import { type Modes, PLAIN_MODES } from '../../terminal/cells.ts';
import { colourQuery, PING } from '../input/reports.ts';
import type { Size } from '../layout.ts';

/** The alternate screen, no wrapping at the margin, bracketed paste, focus events and changes of theme. */
const ENTER = '\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b[?1004h\x1b[?2031h';
const LEAVE = '\x1b[0m\x1b[?2031l\x1b[?1004l\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';
const MOUSE_ON = '\x1b[?1000h\x1b[?1002h\x1b[?1006h';
const MOUSE_OFF = '\x1b[?1006l\x1b[?1002l\x1b[?1000l';

export function terminalSize(): Size {
  return { cols: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}

function ignore(): void {}

/** The person's terminal. Any exit or signal gives it back as it was. */
export class Terminal {
  #mouse = false;
  #modes = PLAIN_MODES;
  #forget: (() => void) | null = null;

  take(mouse: boolean): void {
    this.#mouse = mouse;
    this.#forget = onExit(() => this.giveBack());
    process.stdin.setRawMode(true).resume();
    this.write(ENTER + (this.#mouse ? MOUSE_ON : '') + colourQuery() + PING);
  }

  giveBack(): void {
    if (!this.#forget) return;
    this.#forget();
    this.#forget = null;
    try {
      process.stdin.setRawMode(false).pause();
      writeSync(process.stdout.fd, this.#change(PLAIN_MODES) + (this.#mouse ? MOUSE_OFF : '') + LEAVE);
    } catch {
      // The terminal itself has gone.
    }
  }

  /** Lets another program have the terminal. A C-c meanwhile is meant for that program. */
  lend(): void {
    this.giveBack();
    process.on('SIGINT', ignore);
  }

  reclaim(): void {
    process.off('SIGINT', ignore);
    this.take(this.#mouse);
  }

  /** Nothing is written while another program has the terminal. */
  write(bytes: string): void {
    if (bytes && this.#forget) process.stdout.write(bytes);
  }

  /** Has the terminal send keys in the form that the focused program wants, so that they can pass untouched. */
  adopt(modes: Modes): void {
    if (modes !== this.#modes && this.#forget) this.write(this.#change(modes));
  }

  #change(modes: Modes): string {
    const [before, after] = [this.#requests(this.#modes), this.#requests(modes)];
    this.#modes = modes;
    return after.filter((request, index) => request !== before[index]).join('');
  }

  #requests({ applicationCursor, kittyKeys, otherKeys, cursorShape, mouse }: Modes): string[] {
    return [
      applicationCursor ? '\x1b[?1h' : '\x1b[?1l',
      // With the first level we ask for each key's place on the base layout.
      kittyKeys ? '\x1b[>5u' : '\x1b[<u',
      `\x1b[>4;${otherKeys || Number(kittyKeys)}m`,
      `\x1b[${cursorShape} q`,
      // Most terminals turn the mouse off altogether with any one of its modes.
      !this.#mouse ? '' : mouse === 'any' ? '\x1b[?1003h' : `\x1b[?1003l${MOUSE_ON}`,
    ];
  }
}
