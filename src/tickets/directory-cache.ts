import { statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../support/errors.ts';
import { contentsOf } from './walk.ts';
import { type Place, placeOf, type Workspace } from './workspace.ts';

/** A change this soon after the last may leave a folder's time as it was. Some file systems count whole seconds. */
const TICK_MS = { fine: 20, coarse: 2100 };

interface Directory {
  /** The folder's change time when it was listed, or null if that cannot be trusted. */
  stamp: number | null;
  files: Set<string>;
  folders: string[];
}

export interface ShelfListener {
  added(path: string, place: Place): void;
  removed(path: string): void;
  /** `cause` is null once the folder can be listed again. */
  failed(path: string, cause: string | null): void;
}

/** Follows which files a workspace's folders hold. A folder is listed again only when its time says that it changed. */
export class DirectoryCache {
  readonly #workspace: Workspace;
  readonly #listener: ShelfListener;
  readonly #directories = new Map<string, Directory>();

  constructor(workspace: Workspace, listener: ShelfListener) {
    this.#workspace = workspace;
    this.#listener = listener;
  }

  /** An archive can have thousands of folders, so they are looked at only if asked for, or if a live one changed. */
  check(thorough: boolean): void {
    const closed: string[] = [];
    let changed = false;
    for (const queue = ['']; queue.length > 0; ) {
      const folder = queue.shift() ?? '';
      changed = this.#check(folder) || changed;
      for (const inner of this.#directories.get(folder)?.folders ?? [])
        (placeOf(inner) === 'closed' ? closed : queue).push(inner);
    }
    // After the live ones, so that a file on its way to the archive is found in one or the other.
    for (const folder of thorough || changed ? closed : []) {
      this.#check(folder);
      closed.push(...(this.#directories.get(folder)?.folders ?? []));
    }
  }

  #check(folder: string): boolean {
    const path = join(this.#workspace.root, folder);
    const known = this.#directories.get(folder);
    try {
      const now = Date.now();
      const time = statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
      if (known?.stamp === time) return false;
      const { files, folders } = contentsOf(this.#workspace, folder);
      const settled = Math.abs(now - time) > (time % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine);
      this.#replace(folder, { stamp: settled ? time : null, files: new Set(files), folders });
      this.#listener.failed(path, null);
    } catch (error) {
      // What it held stays known, or its tickets would seem to be gone.
      this.#listener.failed(path, `this folder cannot be read: ${messageOf(error)}`);
    }
    return true;
  }

  #replace(folder: string, directory: Directory | null): void {
    const path = join(this.#workspace.root, folder);
    const known = this.#directories.get(folder);
    const place = placeOf(folder) ?? 'stray';
    for (const file of known?.files ?? []) if (!directory?.files.has(file)) this.#listener.removed(join(path, file));
    for (const file of directory?.files ?? [])
      if (!known?.files.has(file)) this.#listener.added(join(path, file), place);
    const kept = new Set(directory?.folders);
    for (const inner of known?.folders ?? []) if (!kept.has(inner)) this.#replace(inner, null);
    if (directory) this.#directories.set(folder, directory);
    else this.#directories.delete(folder);
  }
}
