import { basename, dirname, join, relative } from 'node:path';
import { UserError } from '../support/errors.ts';
import { createWhole } from '../support/files.ts';
import { localDate } from '../support/time.ts';
import { formatContent } from './content.ts';
import { saveCopy } from './copies.ts';
import { MAX_TICKET_BYTES } from './file.ts';
import { formatId, type NameParts, parseName } from './name.ts';
import { reserveNumber, retainNumber } from './numbers.ts';
import type { TicketName } from './ticket.ts';
import { ticketFiles } from './walk.ts';
import type { Workspace } from './workspace.ts';

export interface Draft {
  from: string;
  to: string;
  /** Front matter. Keys with no value are left out. */
  fields: Record<string, unknown>;
  body: string;
}

export interface Written {
  id: string;
  path: string;
}

/** A name that is in use, with the folder that it is in. */
type Taken = NameParts & { folder: string };

/** Writes a ticket under a fresh number. A caller that knows the ticket files of recent days passes them as `known`. */
export function writeTicket(workspace: Workspace, draft: Draft, known?: string[]): Written {
  const text = render(draft);
  const date = localDate(Date.now());
  const taken = namesIn(workspace, date, draft, known);
  const inUse = taken.filter((name) => name.date === date).map(({ seq }) => seq);
  return place(workspace, { date, seq: reserveNumber(workspace, date, inUse) }, draft, text, taken);
}

/**
 * Writes a ticket under the date and number of the one that it answers, if that one's name has them. `known` must hold
 * every file of that number.
 */
export function writeAnswer(workspace: Workspace, answered: TicketName, draft: Draft, known?: string[]): Written {
  const name = parseName(`${answered.id}.md`);
  if (name && 'parts' in name && !name.parts.date) return writeTicket(workspace, draft, known);
  return place(workspace, answered, draft, render(draft), namesIn(workspace, answered.date, draft, known));
}

function render({ fields, body }: Draft): string {
  const text = formatContent(fields, body);
  if (Buffer.byteLength(text) > MAX_TICKET_BYTES) {
    throw new UserError('A ticket may be 1 MB at most. Put the long text in a file, and name that file in the ticket.');
  }
  return text;
}

/** The names of one day, in any spelling of it. A reply that is named after the others needs those of every day. */
function namesIn(workspace: Workspace, date: string, draft: Draft, known?: string[]): Taken[] {
  const [year, month, day] = [date.slice(0, 4), Number(date.slice(4, 6)), Number(date.slice(6))];
  const ofDay = new RegExp(`^[a-z]+-${year}\\D?0?${month}\\D?0?${day}-`, 'i');
  const needsAll = draft.fields.type === 'reply' && isAdopted(workspace);
  const wanted = (fileName: string): boolean => needsAll || ofDay.test(fileName);
  const files =
    known?.filter((path) => wanted(basename(path))).map((path) => relative(workspace.root, path)) ??
    ticketFiles(workspace, wanted);
  return files.flatMap((file) => {
    const parsed = parseName(basename(file));
    return parsed && 'parts' in parsed ? { ...parsed.parts, folder: dirname(file) } : [];
  });
}

function isAdopted({ root }: Workspace): boolean {
  return basename(root) !== 'ai_team';
}

function place(
  workspace: Workspace,
  { date, seq }: Pick<TicketName, 'date' | 'seq'>,
  draft: Draft,
  text: string,
  taken: Taken[],
): Written {
  const isReply = draft.fields.type === 'reply';
  const prefix = isReply ? replyPrefix(workspace, taken) : 'TASK';
  const ids = new Set(taken.map(({ id }) => id.toLowerCase()));
  for (let copy = 1; ; copy++) {
    const id = formatId({ date, seq, from: draft.from, to: draft.to }, copy, prefix);
    const path = join(isReply ? workspace.replies : workspace.tasks, `${id}.md`);
    if (ids.has(id.toLowerCase()) || !createWhole(path, text)) continue;
    try {
      retainNumber(workspace, { date, seq });
      saveCopy(workspace, path, text);
    } catch {
      // An agent's sandbox keeps it out of the state folder. The server does the same when it sees the ticket.
    }
    return { id, path };
  }
}

/** Another tool may be waiting for the reply, so in an adopted workspace it is named as the others there are. */
function replyPrefix(workspace: Workspace, taken: Taken[]): string {
  if (!isAdopted(workspace)) return 'TASK';
  const reports = taken.filter(({ prefix }) => prefix === 'REPORT').length;
  const mirrors = taken.filter(({ prefix, folder }) => prefix === 'TASK' && /\breports\b/i.test(folder)).length;
  return reports > mirrors || (mirrors === 0 && workspace.layout !== 'plain') ? 'REPORT' : 'TASK';
}
