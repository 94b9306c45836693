/** Work that failed, on a full disk say, is tried again no sooner than this. */
const RETRY_MS = 5000;

interface Listener {
  /** A key is free again. */
  onDone(): void;
  onFault(error: unknown, key: string): void;
}

/** The slow work that duties start. A duty runs on every round, so each piece has a key and runs once at a time. */
export class Background {
  readonly #listener: Listener;
  readonly #running = new Set<string>();

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  run(key: string, work: () => Promise<void>): void {
    if (this.#running.has(key)) return;
    this.#running.add(key);
    const release = (): void => {
      this.#running.delete(key);
      this.#listener.onDone();
    };
    work().then(release, (error) => {
      setTimeout(release, RETRY_MS).unref();
      this.#listener.onFault(error, key);
    });
  }
}
