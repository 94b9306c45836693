import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFileSync } from 'atomically';
import { hasCode } from '../support/errors.ts';
import { stateFolder } from '../tickets/state-folder.ts';
import { JOURNAL_FILE, prepareLogs, type Workspace } from '../tickets/workspace.ts';

/**
 * Brings the journal to the state folder, and returns its path there. The logs folder, where version 0.1 kept it, holds
 * a second name for the same file. So scripts still find it, and it survives the loss of `.git` or a move out of the
 * repository. Each step can be cut short and repeated. Only the journal's writer may call this.
 */
export function placeJournal(workspace: Workspace): string {
  const journal = join(stateFolder(workspace), JOURNAL_FILE);
  const alias = join(workspace.logs, JOURNAL_FILE);
  if (journal === alias || isSameFile(journal, alias)) return journal;

  mkdirSync(dirname(journal), { recursive: true });
  if (existsSync(alias)) takeOver(alias, journal);
  if (existsSync(journal)) addAlias(workspace, journal, alias);
  return journal;
}

function addAlias(workspace: Workspace, journal: string, alias: string): void {
  try {
    if (isSameFile(journal, alias)) return;
    prepareLogs(workspace);
    rmSync(alias, { force: true });
    if (!hardLink(journal, alias)) symlinkSync(journal, alias);
  } catch {
    // `git clean` may be deleting the logs folder right now. The journal is writable all the same, and the next call
    // tries again.
  }
}

/** Both exist after the project was copied, or when git brought back an old one. No line of either is thrown away. */
function takeOver(alias: string, journal: string): void {
  if (!existsSync(journal) && hardLink(alias, journal)) return;
  const theirs = readFileSync(alias);
  const ours = existsSync(journal) ? readFileSync(journal) : null;
  if (ours && startsWith(ours, theirs)) return;
  if (!ours || startsWith(theirs, ours)) writeFileSync(journal, theirs);
  else renameSync(alias, `${alias}.${Date.now()}.old`);
}

/** False if the two are on different file systems, or on one that has no hard links. */
function hardLink(file: string, name: string): boolean {
  try {
    linkSync(file, name);
    return true;
  } catch (error) {
    if (hasCode(error, 'EXDEV', 'EPERM', 'ENOTSUP')) return false;
    throw error;
  }
}

function isSameFile(...paths: [string, string]): boolean {
  const [a, b] = paths.map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

function startsWith(whole: Buffer, start: Buffer): boolean {
  return whole.subarray(0, start.length).equals(start);
}
