import { closeSync, fstatSync, mkdirSync, openSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import native from 'fs-native-extensions';

/** The kernel frees this lock however its process ends. */
export class FileLock {
  readonly #path: string;
  readonly #descriptor: number;
  readonly #inode: number;

  private constructor(path: string, descriptor: number) {
    this.#path = path;
    this.#descriptor = descriptor;
    this.#inode = fstatSync(descriptor).ino;
  }

  /** Null means that another process holds it. */
  static take(path: string): FileLock | null {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const descriptor = openSync(path, 'a');
    if (native.tryLock(descriptor)) return new FileLock(path, descriptor);
    closeSync(descriptor);
    return null;
  }

  /** A lock on a file that has been deleted keeps nobody out. */
  get inPlace(): boolean {
    return statSync(this.#path, { throwIfNoEntry: false })?.ino === this.#inode;
  }

  release(): void {
    closeSync(this.#descriptor);
  }
}
