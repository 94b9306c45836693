import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { MailboxState, Offer } from '../api/host.ts';
import { logFault } from '../support/log.ts';

const LOOK_EVERY_MS = 100;

/**
 * The file in which a message waits for an agent's next tool call. The agent takes it by renaming it to `FILE.taken`,
 * and we take it back by removing it. Only one of the two can succeed, so a message is never both heard and typed.
 */
export class Mailbox {
  readonly #onChange: () => void;
  #file: string | undefined;
  #offered: Offer | null = null;
  #heard: Offer | null = null;
  #timer: NodeJS.Timeout | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get state(): MailboxState {
    return { open: this.#file !== undefined, offered: this.#offered, heard: this.#heard };
  }

  /** For an agent that is about to start. A host that was killed may have left a message there. */
  open(file: string | undefined): void {
    this.withdraw();
    this.#file = file;
    if (file) rmSync(file, { force: true });
  }

  /** Call `withdraw` first, which may find that the last one was taken. */
  offer(offer: Offer): void {
    const file = this.#file;
    if (!file) return;
    mkdirSync(dirname(file), { recursive: true });
    rmSync(`${file}.taken`, { force: true });
    writeFileSync(`${file}.new`, JSON.stringify({ text: offer.text, summary: offer.summary }));
    renameSync(`${file}.new`, file);
    this.#offered = offer;
    this.#timer = setInterval(() => existsSync(file) || this.withdraw(), LOOK_EVERY_MS);
    this.#onChange();
  }

  /** Ends the offer, one way or the other. */
  withdraw(): void {
    if (!this.#offered || !this.#file) return;
    clearInterval(this.#timer);
    try {
      rmSync(this.#file, { force: true });
    } catch (error) {
      logFault(error);
    }
    // That the file has gone is no proof: `git clean` may have removed its folder.
    if (existsSync(`${this.#file}.taken`)) this.#heard = this.#offered;
    this.#offered = null;
    this.#onChange();
  }
}
