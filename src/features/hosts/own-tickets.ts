// A role here could write any file. One on a host has only commands, and those only about its own tickets.
import * as z from 'zod';
import type { Entry } from '../../board/entry.ts';
import { requireTicket } from '../../board/lookup.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { UserError } from '../../support/errors.ts';
import { reaches, sameAddress } from '../../tickets/address.ts';
import { parseContent } from '../../tickets/content.ts';
import { numberKey, parseName } from '../../tickets/name.ts';

interface CommandLine {
  name: string;
  input: Record<string, unknown>;
}

/** An address such as DEV fits every role of a pool, and work below a task goes onto that task's branch. */
export function requireOwnTickets({ board, history }: ProjectState, role: string, { name, input }: CommandLine): void {
  const named = name === 'reply' ? input.ticket : input.parent;
  if (named === undefined) return;
  const entry = requireTicket(board, String(named), name === 'reply' ? role : undefined);
  const wasGiven = ({ id, kind, holder }: Entry): boolean =>
    kind === 'task' ? holder === role : history.deliveries.get(id, role) !== undefined;
  // Whoever replies to a task's number may mean the question that came from it.
  const isOwn =
    wasGiven(entry) || sameAddress(entry.ticket.from, role) || (name === 'reply' && entry.replies.some(wasGiven));
  if (!isOwn) throw new UserError(`${entry.id} has not been given to ${role}. Nothing was written.`);
}

/**
 * The command that writes what a role meant by a file. Its other front matter is dropped, as the server acts on some
 * of that.
 */
export function commandForFile({ board }: ProjectState, role: string, given: unknown): CommandLine {
  const { fileName, text } = z.object({ fileName: z.string(), text: z.string() }).parse(given);
  const name = parseName(fileName);
  const { date, seq = '', after } = name && 'parts' in name ? name.parts : {};
  if (!date || !after) throw new UserError(`${fileName} is not named TASK-YYYYMMDD-NNN-SENDER-to-RECIPIENT.md.`);
  const number = numberKey(date, seq);
  const { title, body: whole, type, verdict } = parseContent(text.replaceAll('\r\n', '\n'), number);
  const body = whole.trim().replace(/^# .*\n*/, '');
  const answered = [...board.values()].findLast(({ ticket }) => ticket.number === number && reaches(ticket.to, role));
  return answered && type !== 'task'
    ? { name: 'reply', input: { ticket: answered.id, verdict: verdict ?? undefined, body } }
    : { name: 'send', input: { role: after, title, body } };
}
