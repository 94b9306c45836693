import { accessSync, constants, lstatSync, readdirSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode, UserError } from '../support/errors.ts';
import { type FileDetails, readDetails, restoreDetails } from './file-details.ts';
import { type Repository, withPrivateIndex } from './repository.ts';
import { git } from './run.ts';
import { type FileChange, stage } from './trees.ts';

/** Up to ten names, for a message. */
export function listed(paths: string[]): string {
  return paths.slice(0, 10).join(', ') + (paths.length > 10 ? ` and ${paths.length - 10} more` : '');
}

/** What is at a path of the checkout. Nothing is behind a link, as git never follows one. */
export function onDisk(top: string, path: string): Stats | undefined {
  const parent = dirname(path);
  if (parent !== '.' && !onDisk(top, parent)?.isDirectory()) return undefined;
  return lstatSync(join(top, path), { throwIfNoEntry: false });
}

/**
 * Changes these files in the checkout and nothing else, not even the index. It changes none of them if one is no
 * longer as the change found it, or if anything is in the way. Permissions and line ends stay, or become those in `past`.
 */
export async function writeChanges(repository: Repository, files: FileChange[], past?: FileDetails): Promise<void> {
  if (files.length === 0) return;
  requireRoom(repository, files);
  await withPrivateIndex(repository, async (indexed) => {
    await stage(indexed, files, 'to');
    const after = await git(indexed, ['write-tree']);
    await stage(indexed, files, 'from');
    const before = await git(indexed, ['write-tree']);
    const present = await readDetails(repository, before);
    await git(indexed, ['update-index', '-q', '--refresh']);
    await git(indexed, ['read-tree', '-m', '-u', '--no-sparse-checkout', before, after]);
    await restoreDetails(indexed, present, past);
  });
}

/** Git silently overwrites ignored files, and goes on past a folder that it may not write in. */
export function requireRoom({ top }: Repository, files: FileChange[]): void {
  const leaving = new Set(files.filter(({ status }) => status === 'deleted').map(({ path }) => path));
  const inTheWay = files
    .filter(({ status }) => status === 'added')
    .flatMap(({ path }) => occupants(top, path))
    .filter((path) => !leaving.has(path));
  if (inTheWay.length > 0) {
    throw new UserError(
      `Files that no checkpoint holds are in the way: ${listed([...new Set(inTheWay)])}. Move them first.`,
    );
  }
  for (const folder of new Set(files.map(({ path }) => dirname(path)))) requireWritable(top, folder);
}

/** The files at a path, below it, or where one of its folders would be. */
function occupants(top: string, path: string): string[] {
  const stats = onDisk(top, path);
  if (stats?.isDirectory()) return readdirSync(join(top, path)).flatMap((name) => occupants(top, join(path, name)));
  if (stats) return [path];
  const parent = dirname(path);
  return parent === '.' || onDisk(top, parent)?.isDirectory() ? [] : occupants(top, parent);
}

function requireWritable(top: string, wanted: string): void {
  let folder = wanted;
  while (folder !== '.' && !onDisk(top, folder)?.isDirectory()) folder = dirname(folder);
  try {
    accessSync(join(top, folder), constants.W_OK);
  } catch (error) {
    throw hasCode(error, 'EACCES', 'EROFS', 'EPERM') ? new UserError(`The folder ${folder} is not writable.`) : error;
  }
}
