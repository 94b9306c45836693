import { findTicket } from '../board/lookup.ts';
import type { FilesCall } from '../team/command.ts';
import { converse } from './console.ts';
import { onReply, onTask } from './script.ts';
import { think } from './tools.ts';

/** Plays a role as an agent would: it takes a prompt, reads the ticket that it names, and acts. */
export function playRole({ caller, project, records }: FilesCall): Promise<void> {
  return converse(caller, async (prompt) => {
    const { board, history } = records();
    const batch = history.deliveries.batches.get(/agentteam batch (\w+)/.exec(prompt)?.[1] ?? '');
    // Of several tickets, the last is the one to act on.
    const entry = findTicket(board, (batch ?? prompt.match(/\S*TASK-\S+\.md\b/g))?.at(-1) ?? '');
    if (!entry) return think('I only follow tickets. Write one with C-b n.');
    await think(`${entry.ticket.from}: ${entry.ticket.title}${entry.verdict ? ` (${entry.verdict})` : ''}`);
    return entry.kind === 'task' ? onTask(entry, project) : onReply(entry);
  });
}
