import { lstatSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { hasCode, messageOf } from '../support/errors.ts';
import { contentsOf } from './walk.ts';
import { type Place, placeOf, type Workspace } from './workspace.ts';

/** A change this soon after the last may leave a folder's time as it was. Some file systems count whole seconds. */
const TICK_MS = { fine: 20, coarse: 2100 };
/** A folder of this many files takes too long to list for each new ticket. */
const LARGE = 1000;
/** A file and its folder get their new times within this of each other. */
const SAME_CHANGE_MS = 5;
/** A large folder that was followed by hints alone is listed after this long for each file: 50,000 take a minute. */
const RELIST_MS_A_FILE = 1.2;

export interface Directory {
  /** The folder's change time when it was listed, or null if that cannot be trusted. */
  stamp: number | null;
  /** Without those that the listener has put aside. */
  files: Set<string>;
  folders: string[];
}

export interface DirectoryListener {
  added(path: string, place: Place): void;
  removed(path: string): void;
  /** `cause` is null once the folder can be listed again. */
  failed(path: string, cause: string | null): void;
  /** The files of a folder that it follows by itself, and hears of only when they are removed. */
  asideIn(folder: string): ReadonlyMap<string, unknown>;
}

/** Follows which files a workspace's folders hold. A folder is listed again only when its time says that it changed. */
export class DirectoryCache {
  readonly #workspace: Workspace;
  readonly #listener: DirectoryListener;
  readonly #directories = new Map<string, Directory>();
  /** The names that a watcher has reported in each folder since it was last checked. */
  readonly #hints = new Map<string, Set<string>>();
  /** The large folders that have changed since they were listed, with the time that the hints account for. */
  readonly #hinted = new Map<string, { stamp: number; relistAt: number }>();
  #hasLostFiles = false;

  constructor(workspace: Workspace, listener: DirectoryListener) {
    this.#workspace = workspace;
    this.#listener = listener;
  }

  /** By each folder's path from the workspace's root. */
  get directories(): ReadonlyMap<string, Directory> {
    return this.#directories;
  }

  restore(directories: ReadonlyMap<string, Directory>): void {
    for (const [folder, directory] of directories) this.#replace(folder, directory);
  }

  /** Notes a watcher's event: a file may have been added or removed. */
  hint(path: string): void {
    const folder = this.#folderOf(path);
    if (this.#directories.has(folder) && placeOf(folder) === 'live')
      this.#hints.set(folder, (this.#hints.get(folder) ?? new Set<string>()).add(basename(path)));
  }

  /** Stops following a file that the listener has put aside. */
  forget(path: string): void {
    this.#directories.get(this.#folderOf(path))?.files.delete(basename(path));
  }

  /** Follows a file again, and reports it as added. */
  recall(path: string): void {
    const folder = this.#folderOf(path);
    const files = this.#directories.get(folder)?.files;
    if (!files || files.has(basename(path)) || changeTimeOf(path) === null) return;
    files.add(basename(path));
    this.#listener.added(path, placeOf(folder) ?? 'stray');
  }

  /** An archive can have thousands of folders, so they are looked at only if asked for, or if a live one lost a file. */
  check(thorough: boolean): void {
    const closed: string[] = [];
    for (const queue = ['']; queue.length > 0; ) {
      const folder = queue.shift() ?? '';
      this.#check(folder);
      for (const inner of this.#directories.get(folder)?.folders ?? [])
        (placeOf(inner) === 'closed' ? closed : queue).push(inner);
    }
    // After the live ones, so that a file on its way to the archive is found in one or the other.
    for (const folder of thorough || this.#hasLostFiles ? closed : []) {
      this.#check(folder);
      closed.push(...(this.#directories.get(folder)?.folders ?? []));
    }
    this.#hasLostFiles = false;
    this.#hints.clear();
  }

  #check(folder: string): void {
    const path = join(this.#workspace.root, folder);
    try {
      const now = Date.now();
      const time = statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
      if (this.#directories.get(folder)?.stamp === time || this.#followHints(folder, time)) return;
      const { files, folders } = contentsOf(this.#workspace, folder);
      const settled = Math.abs(now - time) > (time % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine);
      this.#hinted.delete(folder);
      this.#replace(folder, { stamp: settled ? time : null, files: this.#withoutAside(folder, files), folders });
      this.#listener.failed(path, null);
    } catch (error) {
      // What it held stays known, or its tickets would seem to be gone.
      this.#listener.failed(path, `this folder cannot be read: ${messageOf(error)}`);
    }
  }

  /** Returns whether the watcher's hints account for a large folder's latest change, so that it need not be listed. */
  #followHints(folder: string, time: number): boolean {
    const directory = this.#directories.get(folder);
    const [names, last] = [this.#hints.get(folder), this.#hinted.get(folder)];
    if (!directory || (last ? performance.now() > last.relistAt : !names)) return false;
    if (!names) return last?.stamp === time;
    const aside = this.#listener.asideIn(folder);
    const size = directory.files.size + aside.size;
    if (size < LARGE) return false;
    let isExplained = last?.stamp === time;
    for (const name of names) {
      const path = join(this.#workspace.root, folder, name);
      const changed = changeTimeOf(path);
      const isTicket = /\.md$/i.test(name);
      // A ticket that has gone may be in another folder, and any other name may be a folder's.
      if (isTicket ? changed === null : changed !== null && !name.startsWith('.')) return false;
      if (isTicket && !aside.has(name)) this.recall(path);
      isExplained ||= changed !== null && changed > time - SAME_CHANGE_MS;
    }
    const relistAt = last?.relistAt ?? performance.now() + size * RELIST_MS_A_FILE;
    if (isExplained) this.#hinted.set(folder, { stamp: time, relistAt });
    return isExplained;
  }

  /** Also reports the files that were put aside and are gone. */
  #withoutAside(folder: string, listed: string[]): Set<string> {
    const aside = this.#listener.asideIn(folder);
    const others = listed.filter((name) => !aside.has(name));
    if (listed.length - others.length === aside.size) return new Set(others);
    const present = new Set(listed);
    for (const name of [...aside.keys()]) if (!present.has(name)) this.#remove(folder, name);
    // Reporting a missing file brings the rest of its thread back into memory.
    return new Set(listed.filter((name) => !aside.has(name)));
  }

  #replace(folder: string, directory: Directory | null): void {
    const path = join(this.#workspace.root, folder);
    if (!directory) this.#withoutAside(folder, []);
    const known = this.#directories.get(folder);
    const place = placeOf(folder) ?? 'stray';
    for (const file of known?.files ?? []) if (!directory?.files.has(file)) this.#remove(folder, file);
    for (const file of directory?.files ?? [])
      if (!known?.files.has(file)) this.#listener.added(join(path, file), place);
    if (directory) this.#directories.set(folder, directory);
    else this.#directories.delete(folder);
    const kept = new Set(directory?.folders);
    for (const inner of known?.folders ?? []) if (!kept.has(inner)) this.#replace(inner, null);
  }

  #remove(folder: string, name: string): void {
    this.#hasLostFiles ||= /\.md$/i.test(name);
    this.#listener.removed(join(this.#workspace.root, folder, name));
  }

  #folderOf(path: string): string {
    return relative(this.#workspace.root, dirname(path));
  }
}

/** Null if the file is gone. */
function changeTimeOf(path: string): number | null {
  try {
    return lstatSync(path).ctimeMs;
  } catch (error) {
    // One that cannot be looked at is still there, and whoever reads it says why.
    return hasCode(error, 'ENOENT', 'ENOTDIR') ? null : 0;
  }
}
