import { truncateSync, writeFileSync } from 'node:fs';
import { hostLockFile, runtimeFile } from '../api/runtime.ts';
import { hasCode } from '../support/errors.ts';
import { FileLock } from '../support/file-lock.ts';

/**
 * Makes this the project's only host. It holds two locks: one in the state folder, which no temp cleaner deletes, and
 * one in the runtime folder, which holds across different home folders and against the first release.
 */
export class ProjectLock {
  readonly #root: string;
  #state: FileLock | null = null;
  #runtime: FileLock | null = null;

  constructor(root: string) {
    this.#root = root;
  }

  /** Takes each lock that it lacks, or whose file has been deleted. False means that another process has one. */
  take(): boolean {
    return this.#takeStateLock() && this.#takeRuntimeLock();
  }

  /** Takes our process id out of the lock, as another program may get that id next. */
  release(): void {
    if (this.#state?.inPlace) truncateSync(hostLockFile(this.#root));
  }

  #takeStateLock(): boolean {
    if (this.#state?.inPlace) return true;
    try {
      this.#state = FileLock.take(hostLockFile(this.#root));
      // So that a client which finds no socket can tell that one is about to come back.
      if (this.#state) writeFileSync(hostLockFile(this.#root), String(process.pid));
      return this.#state !== null;
    } catch (error) {
      // An account with no home folder to write in makes do with the other lock.
      if (hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOENT', 'ENOTDIR', 'ENOSPC')) return true;
      throw error;
    }
  }

  #takeRuntimeLock(): boolean {
    if (this.#runtime?.inPlace) return true;
    this.#runtime = FileLock.take(runtimeFile(this.#root, 'lock'));
    // For `ls`, which cannot tell the project from the name of its socket.
    if (this.#runtime) writeFileSync(runtimeFile(this.#root, 'root'), this.#root);
    return this.#runtime !== null;
  }
}
