import { existsSync } from 'node:fs';

/** `git clean` and `rm -r` fail if a folder gains a file while they empty it. */
export const DELETION_MS = 500;

/** Tells when something that has been deleted may be put back. */
export class DeletionWait {
  readonly #missingSince = new Map<string, number>();

  /** Whether `path` went missing so recently that its deleter may still be at work. */
  isUnderWay(path: string): boolean {
    if (existsSync(path)) {
      this.#missingSince.set(path, Number.POSITIVE_INFINITY);
      return false;
    }
    // One that has never been there is made at once.
    const since = Math.min(this.#missingSince.get(path) ?? Number.NEGATIVE_INFINITY, performance.now());
    this.#missingSince.set(path, since);
    return performance.now() < since + DELETION_MS;
  }
}
