import type * as panes from '../../api/panes.ts';
import { saveColours } from '../../api/saved-colours.ts';
import { messageOf } from '../../support/errors.ts';
import { FOCUS_IN, FOCUS_OUT, PLAIN_MODES } from '../../terminal/cells.ts';
import { copyKey } from '../copy/keys.ts';
import type { Dialog } from '../dialogs/dialog.tsx';
import { TREE } from '../layout.ts';
import type { Route } from '../threads.ts';
import { treeKey } from '../tree/keys.ts';
import type { Ui } from '../ui.ts';
import { bytesFor, decodeKey, type Key } from './keys.ts';
import { decodeMouse, type MouseEvent, wheelStep } from './mouse.ts';
import { type Gesture, pointerRouter } from './pointer.ts';
import { decodeColour, isThemeChange } from './reports.ts';
import type { Token } from './tokenizer.ts';

/** As tmux's repeat-time. */
const REPEAT_MS = 500;

/** Decides where input goes. Everything but the prefix goes to the focused pane, byte for byte. */
export class Router {
  readonly #ui: Ui;
  readonly #pointer: Gesture;
  #waiting: Token[] = [];
  #holds = 0;
  #repeatUntil = 0;
  /** Keys that came together stay together, as programs tell a paste or a sequence by that. */
  #batch: panes.Input | null = null;

  readonly #onRoute: (route: Route) => void;
  #reported = '';
  #count = 0;
  #routing = false;

  constructor(ui: Ui, onRoute: (route: Route) => void) {
    this.#ui = ui;
    this.#onRoute = onRoute;
    this.#pointer = pointerRouter(ui);
  }

  take(tokens: Token[], count: number = this.#count): void {
    this.#routing = true;
    const queue = this.#waiting.concat(tokens);
    let done = 0;
    for (const token of queue) {
      if (this.#holds > 0) break;
      done++;
      this.#route(token);
    }
    this.#waiting = queue.slice(done);
    this.#send();
    this.#routing = false;
    this.#count = count;
    this.reportRoute();
  }

  /** Tells the terminal thread whether keys may go straight to a pane, if that has changed. */
  reportRoute(): void {
    if (this.#routing) return;
    const { prefixed, dialog, focus, copies } = this.#ui.store.getState();
    const waiting = this.#holds > 0 || performance.now() < this.#repeatUntil;
    const ours = waiting || prefixed || dialog || focus === TREE || copies[focus] || this.#ui.readOnly;
    const route = { focus, direct: !ours, count: this.#count };
    if (JSON.stringify(route) !== this.#reported) this.#onRoute(route);
    this.#reported = JSON.stringify(route);
  }

  /** If the work fails, the keys that waited for it are dropped: they were not meant for what has the focus. */
  hold(work: Promise<unknown>): void {
    this.#holds++;
    this.reportRoute();
    void work
      .catch((error) => {
        this.#waiting = [];
        this.#ui.say(messageOf(error), 'error');
      })
      .then(() => {
        this.#holds--;
        this.take([]);
      });
  }

  #route(token: Token): void {
    const ui = this.#ui;
    if (token.kind === 'overlong') ui.say('A paste may be 1 MB at most. Nothing was pasted.', 'error');
    else if (!this.#report(token.bytes) && !this.#ours(decodeKey(token))) this.#type(token);
  }

  /** Whether it came from the terminal or the mouse, and is no key. */
  #report(bytes: string): boolean {
    if (bytes.length < 3) return false;
    const mouse = decodeMouse(bytes);
    const colour = decodeColour(bytes);
    const { store } = this.#ui;
    if (mouse) this.#mouse(mouse);
    else if (colour) saveColours(colour);
    else if (bytes === FOCUS_IN || bytes === FOCUS_OUT) store.setState({ inFront: bytes === FOCUS_IN });
    else return bytes.startsWith('\x1b]') || isThemeChange(bytes);
    return true;
  }

  #mouse(event: MouseEvent): void {
    this.#send();
    const step = event.action === 'wheel' ? wheelStep(event) : 0;
    if (!this.#ui.store.getState().dialog) this.#pointer(event);
    else if (step) this.#ours({ name: step < 0 ? 'WheelUp' : 'WheelDown', text: '' });
  }

  /** Whether the key was ours rather than the pane's. */
  #ours(key: Key): boolean {
    const ui = this.#ui;
    const { prefixed, dialog, focus, copies } = ui.store.getState();
    const isPrefix = key.name === ui.prefix;
    // A binding to the very letter outranks that of its Latin key.
    const name = ui.keymap.bindingFor(key.text) ? key.text : key.name;
    const binding = prefixed || performance.now() < this.#repeatUntil ? ui.keymap.bindingFor(name) : undefined;
    this.#repeatUntil = 0;
    if (prefixed || isPrefix) this.#send();
    if (prefixed) ui.store.setState({ prefixed: false });
    if (dialog) {
      this.#inDialog(dialog, key);
    } else if (prefixed ? !isPrefix : binding?.repeats) {
      binding?.run(ui, name);
      if (binding?.repeats) this.#repeatUntil = performance.now() + REPEAT_MS;
    } else if (isPrefix && !prefixed) ui.store.setState({ prefixed: true });
    else if (focus === TREE) treeKey(ui, key);
    else if (copies[focus]) copyKey(ui, key);
    else return false;
    return true;
  }

  #inDialog(dialog: Dialog, key: Key): void {
    const { store, prefix } = this.#ui;
    const leaving = key.name === prefix && !dialog.holdsDraft;
    // Only a real y agrees. On its key is the letter with which the Russian for "no" begins.
    const meant = key.name === 'y' ? { ...key, name: key.text } : key;
    const next = dialog.onKey(leaving ? { name: 'Escape', text: '' } : meant);
    // Its action may have opened another dialog, which then stays.
    if (store.getState().dialog === dialog) store.setState({ dialog: next, prefixed: leaving && !next });
  }

  #type(token: Token): void {
    const pane = this.#ui.store.getState().focus;
    this.#batch ??= { pane, bytes: '' };
    this.#batch.bytes += bytesFor(token, this.#ui.panes.get(pane)?.modes ?? PLAIN_MODES);
  }

  #send(): void {
    if (this.#batch) this.#ui.type(this.#batch.pane, this.#batch.bytes);
    this.#batch = null;
  }
}
