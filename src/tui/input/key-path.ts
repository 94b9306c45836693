import type { Input } from '../../api/panes.ts';
import { FOCUS_IN, FOCUS_OUT, type Modes } from '../../terminal/cells.ts';
import type { Route } from '../threads.ts';
import { bytesFor, decodeKey } from './keys.ts';
import { decodeMouse } from './mouse.ts';
import { isThemeChange } from './reports.ts';
import type { Token } from './tokenizer.ts';

export interface KeyTargets {
  modesOf(pane: string): Modes;
  toPane(input: Input): void;
  toUi(tokens: Token[], count: number): void;
}

/**
 * Sends typing straight to the focused pane, so that it never waits for the UI thread. The prefix or a click may
 * change where keys go, so from then on they all take the way through that thread, until it has caught up.
 */
export class KeyPath {
  route: Route = { focus: '', direct: false, count: 0 };
  /** When the person last pressed a key or a button. */
  usedAt: number = Date.now();
  readonly #prefix: string;
  readonly #targets: KeyTargets;
  #count = 0;

  constructor(prefix: string, targets: KeyTargets) {
    this.#prefix = prefix;
    this.#targets = targets;
  }

  take(tokens: Token[]): void {
    const { modesOf, toPane, toUi } = this.#targets;
    const { focus, direct, count } = this.route;
    const pane = direct && count === this.#count ? focus : null;
    // Keys that came together stay together, as programs tell a paste or a sequence by that.
    let bytes = '';
    let diverted = false;
    const forUi: Token[] = [];
    for (const token of tokens) {
      if (leavesRouteAlone(token)) forUi.push(token);
      else if (pane !== null && !diverted && this.#isTyping(token)) bytes += bytesFor(token, modesOf(pane));
      else {
        diverted = true;
        forUi.push(token);
      }
    }
    if (pane !== null && bytes) toPane({ pane, bytes });
    if (diverted) this.#count++;
    if (diverted || bytes) this.usedAt = Date.now();
    if (forUi.length > 0) toUi(forUi, this.#count);
  }

  #isTyping(token: Token): boolean {
    if (token.kind !== 'key') return token.kind === 'paste';
    return !(token.bytes.length > 2 && decodeMouse(token.bytes)) && decodeKey(token).name !== this.#prefix;
  }
}

function leavesRouteAlone({ kind, bytes }: Token): boolean {
  if (kind !== 'key' || bytes.length < 3) return false;
  return (
    bytes === FOCUS_IN ||
    bytes === FOCUS_OUT ||
    isThemeChange(bytes) ||
    bytes.startsWith('\x1b]') ||
    decodeMouse(bytes)?.action === 'hover'
  );
}
