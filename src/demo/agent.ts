import { findTicket } from '../board/lookup.ts';
import type { FilesCall } from '../team/command.ts';
import { converse } from './console.ts';
import { onReply, onTask } from './script.ts';
import { think } from './tools.ts';

/** Plays a role as an agent would: it takes a prompt, reads the ticket that it names, and acts. */
export function playRole({ caller, project, records }: FilesCall): Promise<void> {
  return converse(caller, async (prompt) => {
    const entry = findTicket(records().board, /\S+\.md\b/.exec(prompt)?.[0] ?? '');
    if (!entry) return think('I only follow tickets. Write one with C-b n.');
    await think(`${entry.ticket.from}: ${entry.ticket.title}${entry.verdict ? ` (${entry.verdict})` : ''}`);
    return entry.kind === 'task' ? onTask(entry, project) : onReply(entry);
  });
}
