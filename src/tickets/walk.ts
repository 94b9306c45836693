import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../support/errors.ts';
import { isFolder, placeOf, type Workspace } from './workspace.ts';

export interface Contents {
  files: string[];
  /** The folders in it that may hold tickets, as paths from the workspace's root. */
  folders: string[];
}

/** Lists one folder of a workspace. One that is missing, or vanishes meanwhile, holds nothing. */
export function contentsOf({ root }: Workspace, folder: string): Contents {
  const contents: Contents = { files: [], folders: [] };
  // Names alone are quicker to list, and nearly all of them are tickets'.
  for (const name of orNone(() => readdirSync(join(root, folder)))) {
    if (/\.md$/i.test(name) || !isInner(join(root, folder, name), folder === '')) contents.files.push(name);
    else if (!name.startsWith('.') && placeOf(join(folder, name))) contents.folders.push(join(folder, name));
  }
  return contents;
}

/** Only a link at the top is followed, so that no walk can go round in a circle. */
function isInner(path: string, atTop: boolean): boolean {
  return atTop ? isFolder(path) : (lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false);
}

/** The files in a workspace's ticket folders, as paths from its root. `wanted` picks them by name. */
export function ticketFiles(workspace: Workspace, wanted: (fileName: string) => boolean, folder = ''): string[] {
  const { files, folders } = contentsOf(workspace, folder);
  return [
    ...files.filter(wanted).map((fileName) => join(folder, fileName)),
    ...folders.flatMap((inner) => ticketFiles(workspace, wanted, inner)),
  ];
}

export function itemsIn(folder: string): Dirent[] {
  return orNone(() => readdirSync(folder, { withFileTypes: true }));
}

function orNone<Item>(list: () => Item[]): Item[] {
  try {
    return list();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return [];
    throw error;
  }
}
