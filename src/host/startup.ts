import { isRefused, type Reading } from '../agents/profile.ts';
import type { Screen } from '../terminal/screen.ts';

/** How long a new program may show nothing readable before its state is `unknown`. */
const STARTUP_MS = 20_000;
/** A program that has printed nothing at all gets this long to begin. */
const SILENT_START_MS = 3000;

/** Follows one program from its launch until it is first at rest. */
export class Startup {
  /** It has been at rest. */
  ready = false;
  #sawDialog = false;
  #settled = false;
  readonly #at = Date.now();

  /** It showed a trust or login dialog, and has not been at rest since. */
  get inDialog(): boolean {
    return this.#sawDialog && !this.ready;
  }

  /** There is nothing more to wait for: it is ready, or has ended up somewhere else than in a dialog. */
  get over(): boolean {
    return this.ready || (this.#settled && !this.#sawDialog);
  }

  /** Takes in a reading, and returns it as it should count this early. */
  follow(reading: Reading, screen: Screen, now: number): Reading {
    if (this.ready) return reading;
    const { state } = reading;
    const age = now - this.#at;
    if ((screen.lastOutputAt === null && age < SILENT_START_MS) || (state === 'unknown' && age < STARTUP_MS)) {
      return { state: 'starting', box: null, why: 'it has just been started' };
    }
    this.ready = state === 'idle' || isRefused(state);
    this.#sawDialog ||= state === 'asking';
    this.#settled ||= state === 'unknown';
    return reading;
  }

  end(): void {
    this.#settled = true;
  }
}
