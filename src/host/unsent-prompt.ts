import type { Reading } from '../agents/profile.ts';
import { copiesIn, erasure, mentions } from './input-box.ts';

/** Text, typed or pasted. */
const WRITES = /^(?:[^\x00-\x1f\x7f]|\x1b\[200~)/;
const ERASES = /[\x03\x08\x15\x17\x7f]/;

/**
 * A prompt of ours that is in the box and has not been submitted, as when a dialog came between paste and Enter.
 * The person may get there first: their text must not join ours, and their Enter must not make it go out twice.
 */
export class UnsentPrompt {
  /** It has been taken out of the box, or changed. */
  erased = false;
  onSubmitted: (() => void) | null = null;
  readonly #prompt: string;
  readonly #unseen: boolean;
  readonly #erase?: string;
  #entered = false;
  #ourEnter = false;

  /** `unseen` is for a box that we cannot read, and `erase` is the profile's keys for erasing a row. */
  constructor(prompt: string, { unseen, erase }: { unseen: boolean; erase?: string }) {
    this.#erase = erase;
    this.#unseen = unseen;
    this.#prompt = prompt;
  }

  /** An agent that was frozen may yet act on our Enter. Once the person touches the box, it is their doing. */
  awaitOurEnter(): void {
    this.#ourEnter = true;
  }

  /** The keys to press before the person's own. */
  makeWayFor(keys: string, { state, box }: Reading): string {
    if (this.erased || state === 'asking') return '';
    this.#ourEnter = false;
    if (this.#unseen && !box) {
      this.erased = WRITES.test(keys) || keys.includes('\r');
      return erasure(this.#prompt, this.erased ? 1 : 0);
    }
    if (!mentions(box, this.#prompt)) return '';
    const copies = !this.#entered && WRITES.test(keys) ? copiesIn(box, this.#prompt) : 0;
    this.erased = copies > 0 || ERASES.test(keys);
    this.#entered = !this.erased && (this.#entered || keys.includes('\r'));
    return erasure(this.#prompt, copies, this.#erase);
  }

  follow({ state, box }: Reading): void {
    if (!(this.#entered || this.#ourEnter) || !(box || state === 'working') || mentions(box, this.#prompt)) return;
    this.#entered = false;
    this.#ourEnter = false;
    this.onSubmitted?.();
  }
}
