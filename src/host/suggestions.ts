import type { Reading } from '../agents/profile.ts';
import { copiesIn } from './input-box.ts';

/** A key has shown in the box by now, if it ever will. */
const ECHO_MS = 1000;
/** One key at a time. Ctrl+U and Escape also come as the kitty protocol and modifyOtherKeys send them. */
const KEY =
  /(?<clear>\x15|\x1b\[117;5u|\x1b\[27;5;117~)|(?<cancel>\x1b$|\x1b\[27u)|(?<erase>[\x08\x7f])|(?<letter>[^\x00-\x1f])|./gsu;
/** It switches the box to shell mode, and is gone when the box can be read again. */
const SHELL_MARK = '!';

/**
 * Tells an agent's placeholder or suggestion from a draft. Without colour they look alike, but a suggestion comes
 * into a box in which the person's keys have left nothing, and leaves the cursor before it.
 */
export class Suggestions {
  /** What the keys since the box was last empty leave in it. Null after one that may fetch text, such as Up. */
  #typed: string | null = '';
  /** The last text that showed while those keys left something. With vim keys, Backspace does not erase it. */
  #draft = '';
  #keyAt = 0;
  #submitted = false;
  #shown = '';
  #atWork = false;

  /** The person has pressed keys, other than to answer a dialog. */
  pressed(bytes: Buffer, now: number): void {
    this.#typed = afterKeys(this.#typed, bytes.toString(), this.#atWork);
    this.#keyAt = now;
    this.#submitted = bytes.toString('latin1').endsWith('\r');
  }

  /** Takes in a reading, and returns it with a suggestion left out. */
  follow(reading: Reading, now: number, ourPrompt: string): Reading {
    const { state, box } = reading;
    this.#atWork = state === 'working';
    if (!box) return reading;
    const ours = copiesIn(box, ourPrompt) > 0;
    const leftNothing = this.#typed === '' || (this.#typed === SHELL_MARK && box.text !== SHELL_MARK);
    const cameByItself = leftNothing && !this.#draft.includes(box.text);
    if (!ours && box.beforeText && (cameByItself || box.text === this.#shown)) {
      this.#shown = box.text;
      return { ...reading, box: { text: '', scrolled: false } };
    }
    // The person has accepted it, so it is theirs wherever the cursor goes.
    if (box.text === this.#shown) this.#shown = '';
    if (box.text && !ours) {
      // A suggestion that is half drawn has the cursor elsewhere, and must not be remembered as a draft.
      if (!leftNothing) this.#draft = box.text;
    } else if (this.#submitted || now - this.#keyAt > ECHO_MS) {
      // Our prompt counts as empty, since a suggestion may take its place with no empty box between them.
      this.#typed = '';
      this.#draft = '';
    }
    return reading;
  }
}

function afterKeys(typed: string | null, keys: string, atWork: boolean): string | null {
  if (typed === null) return null;
  let text = [...typed];
  for (const { groups = {} } of keys.matchAll(KEY)) {
    if (groups.letter) text.push(groups.letter);
    else if (groups.erase) text.pop();
    else if (groups.clear) text = [];
    // Escape may bring back the prompt of the turn that it interrupts.
    else if (!groups.cancel || atWork) return null;
  }
  return text.join('');
}
