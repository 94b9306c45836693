import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { writeFileSync } from 'atomically';
import { createWhole } from '../support/files.ts';
import { stateFolder } from './state-folder.ts';
import { itemsIn } from './walk.ts';
import type { Workspace } from './workspace.ts';

// Each ticket that someone has yet to act on has a copy in the state folder. So its loss is noticed, even with the
// server down, and can be undone. The copies are never read as tickets.

export interface Copy {
  id: string;
  file: string;
  /** Where the ticket was. */
  original: string;
  /** The person has been told that the ticket is gone. */
  reported: boolean;
}

const FOLDERS = { kept: 'unfinished', reported: 'missing' };

export function saveCopy(workspace: Workspace, original: string, content: string | Buffer): void {
  // No ticket's name holds a colon.
  const name = relative(workspace.root, original).replaceAll('/', ':');
  writeFileSync(join(stateFolder(workspace), FOLDERS.kept, name), content, { fsync: false });
}

export function copiesIn(workspace: Workspace): Copy[] {
  const state = stateFolder(workspace);
  return Object.values(FOLDERS).flatMap((folder) =>
    itemsIn(join(state, folder))
      .filter(({ name }) => /\.md$/i.test(name))
      .map(({ name }) => {
        const original = join(workspace.root, name.replaceAll(':', '/'));
        const file = join(state, folder, name);
        return { id: basename(original).slice(0, -3), file, original, reported: folder === FOLDERS.reported };
      }),
  );
}

export function markReported(workspace: Workspace, { file }: Copy): void {
  const folder = join(stateFolder(workspace), FOLDERS.reported);
  mkdirSync(folder, { recursive: true });
  renameSync(file, join(folder, basename(file)));
}

export function removeCopy({ file }: Copy): void {
  rmSync(file, { force: true });
}

/** Puts a ticket back. False if a file has taken its name. */
export function restoreCopy({ file, original }: Copy): boolean {
  return createWhole(original, readFileSync(file));
}
