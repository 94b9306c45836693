import { UserError } from '../support/errors.ts';
import { type Repository, scope } from './repository.ts';
import { git, OutputTooLarge, type Place, withEnv } from './run.ts';
import type { Change } from './trees.ts';

/** What happened to one file. */
export interface FileDiff {
  path: string;
  /** Another than `path` if it was renamed. */
  oldPath: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed';
  /** Null on the side on which it does not exist. */
  oldBlob: string | null;
  blob: string | null;
  oldMode: string;
  mode: string;
  /** Or too large to compare. */
  binary: boolean;
  added: number;
  removed: number;
  /** As git prints them, from the first `@@` line on. */
  hunks: string;
}

export const DIFF_LIMITS = { files: 3000, lines: 200_000, characters: 20_000_000, fileBytes: 2_000_000 };

const STATUSES: Record<string, FileDiff['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const RAW = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]*)|(\w))\0([^\0]*)\0/gy;
const COUNTS = /(\d+|-)\t(\d+|-)\t(?:\0[^\0]*\0)?[^\0]*\0/gy;
const ABSENT = '000000';
const BLOB_HEADING = 'blob\n';

export class DiffTooLarge extends UserError {}

/** A change, file by file. One that is past the limits is refused before its text is read. */
export async function fileDiffs(repository: Repository, { from, to }: Change): Promise<FileDiff[]> {
  const capped = withEnv(repository, {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'core.bigFileThreshold',
    GIT_CONFIG_VALUE_0: String(DIFF_LIMITS.fileBytes),
  });
  const diff = (...flags: string[]): Promise<string> =>
    git(capped, ['diff-tree', '-r', '--find-renames', '--histogram', ...flags, from, to, ...scope(repository)]);

  const listing = await diff('-z', '--raw', '--numstat');
  const entries = [...listing.matchAll(RAW)];
  const counts = [...listing.slice(entries.reduce((end, [whole]) => end + whole.length, 0)).matchAll(COUNTS)];
  const lines = counts.reduce((sum, [, added, removed]) => sum + (Number(added) + Number(removed) || 0), 0);
  requireWithin('files', entries.length);
  requireWithin('lines', lines);
  const patch = await diff('--patch');
  requireWithin('characters', patch.length);

  // Every line of a hunk has a sign before it, so no file's text can pass for this heading.
  const parts = `\n${patch}`.split('\ndiff --git ').slice(1);
  return entries.map(
    ([, oldMode = '', mode = '', oldBlob = '', blob = '', oldPath, letter = 'R', path = ''], index) => {
      const [, added, removed] = counts[index] ?? [];
      // A file that became a link, or the reverse, is printed as a deletion and an addition.
      const own = parts.splice(0, letter === 'T' ? 2 : 1);
      return {
        path,
        oldPath: oldPath ?? path,
        status: STATUSES[letter] ?? 'modified',
        oldBlob: oldMode === ABSENT ? null : oldBlob,
        blob: mode === ABSENT ? null : blob,
        oldMode,
        mode,
        binary: added === '-',
        added: Number(added) || 0,
        removed: Number(removed) || 0,
        hunks: own.flatMap((part) => (part.includes('\n@@ ') ? part.slice(part.indexOf('\n@@ ') + 1) : [])).join('\n'),
      };
    },
  );
}

function requireWithin(what: 'files' | 'lines' | 'characters', count: number): void {
  const [found, most] = [count, DIFF_LIMITS[what]].map((number) => number.toLocaleString('en'));
  if (count > DIFF_LIMITS[what])
    throw new DiffTooLarge(`The diff has ${found} ${what}, and at most ${most} are shown.`);
}

/** A file's text. Null if git has none, as for a submodule's commit, and past the limit. */
export async function blobText(place: Place, blob: string): Promise<string | null> {
  // In a batch, an object that is missing is an answer and no failure.
  const options = { input: blob, maxBytes: BLOB_HEADING.length + DIFF_LIMITS.fileBytes + 1 };
  try {
    const output = await git(place, ['cat-file', '--batch=%(objecttype)'], options);
    return output.startsWith(BLOB_HEADING) ? output.slice(BLOB_HEADING.length).replace(/\n$/, '') : null;
  } catch (error) {
    if (error instanceof OutputTooLarge) return null;
    throw error;
  }
}
