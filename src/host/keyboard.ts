/** Keys that submit or wipe a line in nearly every program. */
const ENDS_LINE = /[\r\x03\x15][^\r\x03\x15]*$/;
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|O.|.?)/g;

/** The person's keys on their way to one pane. They are held for the moments in which we type. */
export class Keyboard {
  typedAt = 0;
  readonly #write: (bytes: Buffer) => void;
  #holding = false;
  #held: Buffer[] = [];
  #unsent = 0;

  constructor(write: (bytes: Buffer) => void) {
    this.#write = write;
  }

  /** Whether the keys so far leave text on the line. It stands in for a box that we cannot see. */
  get hasUnsentText(): boolean {
    return this.#unsent > 0;
  }

  get holding(): boolean {
    return this.#holding;
  }

  /** Keys that answer a dialog leave nothing on the line. */
  type(bytes: Buffer, { inDialog } = { inDialog: false }): void {
    this.typedAt = Date.now();
    if (this.#holding) this.#held.push(bytes);
    else if (inDialog) this.#write(bytes);
    else this.#send(bytes);
  }

  hold(): void {
    this.#holding = true;
  }

  /** Lets new keys pass. Those already held stay until `flush`, as a dialog may have opened since. */
  unhold(): void {
    this.#holding = false;
  }

  flush(): void {
    if (this.#holding) return;
    for (const bytes of this.#held.splice(0)) {
      this.typedAt = Date.now();
      this.#send(bytes);
    }
  }

  /** A new program has an empty line, and keys meant for the old one must not reach it. */
  reset(): void {
    this.#held = [];
    this.#unsent = 0;
  }

  #send(bytes: Buffer): void {
    const keys = bytes.toString().replace(ESCAPE_SEQUENCE, '');
    const lastLine = ENDS_LINE.exec(keys)?.[0];
    if (lastLine) this.#unsent = 0;
    for (const key of lastLine ?? keys) {
      if (key === '\x7f' || key === '\b') this.#unsent = Math.max(0, this.#unsent - 1);
      else if (key >= ' ') this.#unsent++;
    }
    this.#write(bytes);
  }
}
