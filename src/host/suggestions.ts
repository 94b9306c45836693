import type { Reading } from '../agents/profile.ts';
import { copiesIn } from './input-box.ts';

/** A key has shown in the box by now, if it ever will. */
const ECHO_MS = 1000;

/**
 * Tells an agent's placeholder or suggestion from a draft. Without colour they look alike, but a suggestion comes
 * into an empty box with no key pressed, and leaves the cursor before it.
 */
export class Suggestions {
  /** Something may have been put into the box since it was last empty. */
  #touched = false;
  #keyAt = 0;
  #submitted = false;
  #shown = '';

  /** The person has pressed keys, other than to answer a dialog. */
  pressed(bytes: Buffer, now: number): void {
    this.#touched = true;
    this.#keyAt = now;
    this.#submitted = bytes.toString('latin1').endsWith('\r');
  }

  /** Takes in a reading, and returns it with a suggestion left out. */
  follow(reading: Reading, now: number, ourPrompt: string): Reading {
    const { box } = reading;
    if (!box) return reading;
    const ours = copiesIn(box, ourPrompt) > 0;
    if (!ours && box.beforeText && (!this.#touched || box.text === this.#shown)) {
      this.#shown = box.text;
      return { ...reading, box: { text: '', scrolled: false } };
    }
    // The person has accepted it, so it is theirs wherever the cursor goes.
    if (box.text === this.#shown) this.#shown = '';
    // When our prompt is sent or erased, a suggestion may take its place with no empty box between them.
    if (box.text && !ours) this.#touched = true;
    else if (this.#submitted || now - this.#keyAt > ECHO_MS) this.#touched = false;
    return reading;
  }
}
