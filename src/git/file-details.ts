import { chmodSync, lstatSync, readFileSync, type Stats, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Repository } from './repository.ts';
import { fields, git } from './run.ts';

/** All lines end in CRLF, or only those with these numbers. */
type LineEnds = 'crlf' | number[];

/** What a git tree does not say about files. Only the unusual ones are listed. */
export interface FileDetails {
  /** The permissions of files and folders that git would create with others. */
  modes: [path: string, mode: number][];
  /** The files that have CRLF on disk, and LF in git. */
  lineEnds: [path: string, ends: LineEnds, blob: string][];
}

/** Looking at this many files takes a few milliseconds, after which other work gets its turn. */
const FILES_AT_ONCE = 500;

/** The details of a tree's files as they are on disk, or of those in `only`. */
export async function readDetails(repository: Repository, tree: string, only?: Set<string>): Promise<FileDetails> {
  const details: FileDetails = { modes: [], lineEnds: [] };
  const umask = process.umask();
  const listing = fields(await git(repository, ['ls-tree', '-r', '-t', '-l', '-z', tree]));
  const wanted = only && new Set([...only].flatMap(withFolders));
  for (const [index, line] of listing.entries()) {
    if (index % FILES_AT_ONCE === 0) await breathe();
    const tab = line.indexOf('\t');
    const path = line.slice(tab + 1);
    const [mode, type, blob = '', size] = line.slice(0, tab).split(/ +/);
    const file = `${repository.top}/${path}`;
    const stats = wanted?.has(path) === false ? undefined : tryStat(file);
    if (!stats || !(type === 'tree' ? stats.isDirectory() : stats.isFile())) continue;
    if ((stats.mode & 0o777) !== ((mode === '100644' ? 0o666 : 0o777) & ~umask))
      details.modes.push([path, stats.mode & 0o7777]);
    // CRLF makes a file larger than its blob, but never more than twice as large.
    const ends = stats.size > Number(size) && stats.size <= 2 * Number(size) && lineEndsOf(file);
    if (ends) details.lineEnds.push([path, ends, blob]);
  }
  return details;
}

/**
 * Gives the files in an index, which git has just written, the details that they should have. `present` is how they
 * were a moment ago, and `past` how they were at the time that is being restored, if that is known.
 */
export async function restoreDetails(indexed: Repository, present: FileDetails, past?: FileDetails): Promise<void> {
  const lineEnds = new Map((past ?? present).lineEnds.map(([path, ends, blob]) => [path, { ends, blob }]));
  const modes = new Map(past?.modes);
  // A file that has been made more private since stays so.
  for (const [path, mode] of present.modes) modes.set(path, mode & (modes.get(path) ?? mode));
  const written = fields(await git(indexed, ['ls-files', '--stage', '--eol', '-z'])).flatMap((line) => {
    const [, mode, blob, stored, disk, path] = /^(100\d+) (\w+) \d\ti\/(\S*) +w\/(\S*) [^\t]*\t(.*)$/s.exec(line) ?? [];
    return path && !path.includes('\ufffd') ? [{ mode, blob, stored, disk, path }] : [];
  });
  for (const { mode, blob, stored, disk, path } of written) {
    const file = join(indexed.top, path);
    const known = lineEnds.get(path);
    // Line numbers hold only for the version that they were counted in.
    const ends = known?.ends === 'crlf' || known?.blob === blob ? known?.ends : undefined;
    if (stored === 'lf' && (ends || (past && disk === 'crlf'))) setLineEnds(file, ends ?? []);
    const permissions = modes.get(path);
    if (permissions !== undefined) chmodSync(file, withExecutable(permissions, mode === '100755'));
  }
  for (const folder of new Set(written.flatMap(({ path }) => withFolders(path).slice(1)))) {
    const permissions = modes.get(folder);
    if (permissions !== undefined && permissions & 0o100) chmodSync(join(indexed.top, folder), permissions);
  }
}

/** A path, and each folder above it. */
export function withFolders(path: string): string[] {
  return path === '.' ? [] : [path, ...withFolders(dirname(path))];
}

/** Others are at work in the checkout, so anything may have vanished, or become unreadable. */
export function tryStat(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Whether a file is executable is git's to say. */
function withExecutable(mode: number, executable: boolean): number {
  if (Boolean(mode & 0o100) === executable) return mode;
  return executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}

function lineEndsOf(file: string): LineEnds | null {
  try {
    const lines = readFileSync(file, 'latin1').split('\n').slice(0, -1);
    const numbers = lines.flatMap((line, index) => (line.endsWith('\r') ? [index] : []));
    if (numbers.length === 0) return null;
    return numbers.length === lines.length ? 'crlf' : numbers;
  } catch {
    return null;
  }
}

function setLineEnds(file: string, ends: LineEnds): void {
  const numbers = new Set(ends === 'crlf' ? [] : ends);
  let line = 0;
  const text = readFileSync(file, 'latin1').replace(/\r?\n/g, () =>
    ends === 'crlf' || numbers.has(line++) ? '\r\n' : '\n',
  );
  writeFileSync(file, text, 'latin1');
}
