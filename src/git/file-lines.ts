import { oneLine, plural } from '../support/text.ts';
import type { ChangedFile } from './diff.ts';

export function fileLines(files: ChangedFile[]): string[] {
  return withoutOldPaths(files).map(({ path, status, renamedFrom }) =>
    renamedFrom ? `  renamed   ${oneLine(renamedFrom)} → ${oneLine(path)}` : `  ${status.padEnd(8)}  ${oneLine(path)}`,
  );
}

/** Such as "3 files". A renamed file counts once, as it does in a review. */
export function fileCount(files: ChangedFile[]): string {
  return plural(withoutOldPaths(files).length, 'file');
}

function withoutOldPaths(files: ChangedFile[]): ChangedFile[] {
  const old = new Set(files.map(({ renamedFrom }) => renamedFrom));
  return files.filter(({ path }) => !old.has(path));
}
