import type * as panes from '../../api/panes.ts';
import { saveColours } from '../../api/saved-colours.ts';
import { messageOf } from '../../support/errors.ts';
import { FOCUS_IN, FOCUS_OUT, PLAIN_MODES } from '../../terminal/cells.ts';
import { copyKey } from '../copy/keys.ts';
import { cancels, type Dialog } from '../dialogs/dialog.tsx';
import { TREE } from '../layout.ts';
import { NO_SCREEN, type Route, type Typed } from '../threads.ts';
import { treeKey } from '../tree/keys.ts';
import type { Ui } from '../ui.ts';
import { bytesFor, decodeKey, type Key } from './keys.ts';
import { decodeMouse, type MouseEvent, wheelStep } from './mouse.ts';
import { type Gesture, pointerRouter } from './pointer.ts';
import { decodeColour, isThemeChange } from './reports.ts';
import type { Token } from './tokenizer.ts';

/** As tmux's repeat-time. */
const REPEAT_MS = 500;
/** Keys closer together than this are one run of typing. Nobody reads a new screen and decides in less. */
const TYPING_GAP_MS = 300;

/** Decides where input goes. Everything but the prefix goes to the focused pane, byte for byte. */
export class Router {
  readonly #ui: Ui;
  readonly #pointer: Gesture;
  #waiting: [Token, screenNumber: number][] = [];
  #holds = 0;
  #repeatUntil = 0;
  /** The number of the screen at which the person last typed a key that counted. */
  #seen = NO_SCREEN;
  #droppedAt = Number.NEGATIVE_INFINITY;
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

  take({ tokens, count, screenNumber }: Typed): void {
    this.#routing = true;
    const queue = this.#waiting.concat(tokens.map((token) => [token, screenNumber]));
    let done = 0;
    for (const [token, typedAt] of queue) {
      if (this.#holds > 0) break;
      done++;
      this.#route(token, typedAt);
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
    const { prefixed, dialog, focus, copies, screenNumber } = this.#ui.store.getState();
    const waiting = this.#holds > 0 || this.#seen < screenNumber || performance.now() < this.#repeatUntil;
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
        this.take({ tokens: [], count: this.#count, screenNumber: this.#seen });
      });
  }

  #route(token: Token, screenNumber: number): void {
    const ui = this.#ui;
    if (token.kind === 'overlong') ui.say('A paste may be 1 MB at most. Nothing was pasted.', 'error');
    else if (!this.#report(token.bytes, screenNumber)) {
      const key = decodeKey(token);
      if (this.#isBlind(key, screenNumber)) this.#droppedAt = performance.now();
      else if (!this.#ours(key)) this.#type(token);
    }
  }

  /** Whether a key was typed before what would get it was drawn, or runs on from keys that were. */
  #isBlind(key: Key, typedAt: number): boolean {
    const { prefixed, dialog, screenNumber } = this.#ui.store.getState();
    if (prefixed || key.name === this.#ui.prefix || (dialog && cancels(key))) return false;
    if (dialog?.loading || typedAt < screenNumber) return true;
    if (this.#seen < screenNumber && performance.now() - this.#droppedAt < TYPING_GAP_MS) return true;
    this.#seen = screenNumber;
    return false;
  }

  /** Whether it came from the terminal or the mouse, and is no key. */
  #report(bytes: string, screenNumber: number): boolean {
    if (bytes.length < 3) return false;
    const mouse = decodeMouse(bytes);
    const colour = decodeColour(bytes);
    const { store } = this.#ui;
    if (mouse) this.#mouse(mouse, screenNumber);
    else if (colour) saveColours(colour);
    else if (bytes === FOCUS_IN || bytes === FOCUS_OUT) store.setState({ inFront: bytes === FOCUS_IN });
    else return bytes.startsWith('\x1b]') || isThemeChange(bytes);
    return true;
  }

  #mouse(event: MouseEvent, screenNumber: number): void {
    this.#send();
    const step = event.action === 'wheel' ? wheelStep(event) : 0;
    const { store } = this.#ui;
    const state = store.getState();
    const { dialog } = state;
    if (screenNumber < state.screenNumber && event.action === 'press') return;
    if (!dialog) this.#pointer(event);
    else if (dialog.fullScreen && dialog.onMouse) {
      const next = dialog.onMouse(event);
      if (store.getState().dialog === dialog) store.setState({ dialog: next });
    } else if (step) this.#ours({ name: step < 0 ? 'WheelUp' : 'WheelDown', text: '' });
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
    if (leaving && dialog.fullScreen && dialog.onLeave) {
      dialog.onLeave();
      store.setState({ dialog: null, prefixed: true });
      return;
    }
    // Only a Latin y agrees. On a Russian layout its key types the first letter of "no".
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
