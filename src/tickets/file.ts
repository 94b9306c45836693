import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { hasCode, messageOf } from '../support/errors.ts';
import { findRoot } from '../support/project-root.ts';
import { decode } from '../support/text.ts';
import { parseContent } from './content.ts';
import { hasOpenFrontMatter } from './front-matter.ts';
import type { Ticket, TicketContent } from './ticket.ts';
import type { Workspace } from './workspace.ts';

export const MAX_TICKET_BYTES = 1024 * 1024;

/** How long a file must stay unchanged to count as complete, by how unfinished it looks. */
const QUIET_MS = { whole: 40, piecemeal: 1000, openFrontMatter: 10_000 };

export type FileFacts = TicketContent & Pick<Ticket, 'created' | 'modified' | 'mtime' | 'completeAt' | 'digest'>;

/** What a file says, or why it is not read. An empty one is not yet a ticket. */
export type FileReading = FileFacts | { cause: string } | null;

/** Something that changes whenever the file does. Null if it is gone. */
export function stampOf(path: string): string | null {
  try {
    const link = lstatSync(path, { throwIfNoEntry: false });
    const stats = link?.isSymbolicLink() ? (statSync(path, { throwIfNoEntry: false }) ?? link) : link;
    return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.mode}` : null;
  } catch (error) {
    return messageOf(error);
  }
}

/** Reads one ticket file. `number` is the one that its name gives it. */
export function readTicketFile(path: string, number: string, workspace: Workspace): FileReading {
  let linked = false;
  try {
    const own = lstatSync(path);
    linked = own.isSymbolicLink();
    if (linked && !staysInside(path, workspace)) return { cause: 'it is a link out of the project' };
    const stats = linked ? statSync(path) : own;
    if (!stats.isFile()) return { cause: 'it is not a regular file' };
    if (stats.size > MAX_TICKET_BYTES) return { cause: 'it is larger than 1 MB' };
    return factsOf(decode(readFileSync(path)), number, stats);
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return linked ? { cause: 'it is a link to nothing' } : null;
    return { cause: `it cannot be read: ${messageOf(error)}` };
  }
}

function staysInside(link: string, { root }: Workspace): boolean {
  const target = realpathSync(link);
  return [findRoot(dirname(link)) ?? root, root].some((folder) => target.startsWith(realpathSync(folder) + sep));
}

function factsOf(saved: string, number: string, stats: Stats): FileFacts | null {
  const text = saved.replace(/\r\n?/g, '\n').trimStart();
  if (text === '') return null;
  const content = parseContent(text, number);
  if (/[\0\ufffd]/.test(text)) content.warnings.push('it is not UTF-8, so its text may be misread. Save it as UTF-8');
  // A clock that is ahead, as on some network mounts, must not hold the ticket back.
  const modified = Math.min(stats.mtimeMs, Date.now());
  const created = Math.min(stats.birthtimeMs || modified, modified);
  return Object.assign(content, {
    created,
    modified,
    mtime: stats.mtimeMs,
    completeAt: modified + quietTime(text, modified - created),
    // Of the text and not the bytes, or a checkout that converts line ends would send every reply again.
    digest: createHash('sha256').update(text).digest('hex').slice(0, 16),
  });
}

function quietTime(text: string, writingTime: number): number {
  if (hasOpenFrontMatter(text)) return QUIET_MS.openFrontMatter;
  return writingTime > QUIET_MS.whole || !text.endsWith('\n') ? QUIET_MS.piecemeal : QUIET_MS.whole;
}
