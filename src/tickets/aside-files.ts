import { basename, dirname, join, relative } from 'node:path';
import { hashOf, PagedMap, type Pages } from '../support/pages.ts';
import { stampOf } from './file.ts';
import type { Workspace } from './workspace.ts';

const NONE: ReadonlyMap<string, number> = new Map();

/** The ticket files that are not kept in memory. Of each we know only enough to notice that it has changed. */
export class AsideFiles {
  readonly #root: string;
  /** Each folder's files by name, with a hash of the stamp that they had. */
  readonly #folders: PagedMap<Map<string, number>>;
  /** What is left of the present pass over all files. */
  #unswept: { folders: string[]; folder: string; names: string[] } = { folders: [], folder: '', names: [] };

  constructor({ root }: Workspace, pages: Pages) {
    this.#root = root;
    this.#folders = new PagedMap<Map<string, number>>((folder) => `files ${folder}`).attach(pages, 'files');
  }

  in(folder: string): ReadonlyMap<string, number> {
    return this.#folders.get(folder) ?? NONE;
  }

  add(path: string, stamp: string): void {
    const folder = this.#folderOf(path);
    this.#folders.set(folder, (this.#folders.get(folder) ?? new Map()).set(basename(path), hashOf(stamp)));
  }

  delete(path: string): void {
    this.#folders.get(this.#folderOf(path))?.delete(basename(path));
  }

  /** False for a file that is not one of these. */
  hasChanged(path: string): boolean {
    return differs(path, this.in(this.#folderOf(path)).get(basename(path)));
  }

  /** Looks at the next `count` files, or at all that are left of this pass, and returns those that have changed. */
  sweep(folders: Iterable<string>, count: number): string[] {
    const unswept = this.#unswept;
    if (unswept.folders.length + unswept.names.length === 0) unswept.folders = [...folders];
    const changed: string[] = [];
    for (let left = count; left > 0 && unswept.folders.length + unswept.names.length > 0; ) {
      if (unswept.names.length === 0) {
        unswept.folder = unswept.folders.pop() ?? '';
        unswept.names = [...this.in(unswept.folder).keys()];
      }
      const [stamps, folder] = [this.in(unswept.folder), join(this.#root, unswept.folder)];
      const names = unswept.names.splice(-left);
      for (const name of names) if (differs(`${folder}/${name}`, stamps.get(name))) changed.push(`${folder}/${name}`);
      left -= names.length;
    }
    return changed;
  }

  restartSweep(): void {
    this.#unswept = { folders: [], folder: '', names: [] };
  }

  #folderOf(path: string): string {
    return relative(this.#root, dirname(path));
  }
}

function differs(path: string, stamp: number | undefined): boolean {
  return stamp !== undefined && hashOf(stampOf(path) ?? '') !== stamp;
}
