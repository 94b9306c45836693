import * as z from 'zod';
import { type Moment, momentLine } from '../../api/timeline.ts';
import type { Entry } from '../../board/entry.ts';
import { requireTicket } from '../../board/lookup.ts';
import { describeLine } from '../../journal/describe.ts';
import type { JournalLine } from '../../journal/event.ts';
import { readJournal } from '../../journal/journal.ts';
import { defineCommand } from '../../team/command.ts';
import { ticketArgument } from '../../team/command-arguments.ts';

export const timeline = defineCommand({
  name: 'timeline',
  summary: 'Show what happened to a ticket, and when',
  where: 'files',
  readOnly: true,
  mcp: 'anyone',
  input: z.object({ ticket: ticketArgument }),
  positional: ['ticket'],
  run({ ticket }, { project, records, caller }): Moment[] {
    const entry = requireTicket(records().board, ticket, caller);
    const messages = [...entry.replies, ...entry.replies.flatMap(({ replies }) => replies)];
    const moments = [
      written(entry, `${entry.ticket.from || 'someone'} wrote the ${entry.kind}`),
      ...entry.children.map((child) =>
        written(child, `${child.ticket.from} sent ${child.ticket.seq} to ${child.ticket.to}`),
      ),
      ...messages.map((it) =>
        written(it, `${it.ticket.from} wrote a ${it.kind}${it.verdict ? `: ${it.verdict}` : ''}`),
      ),
      ...(entry.successor ? [written(entry.successor, `reassigned to ${entry.successor.ticket.to}`)] : []),
    ];
    for (const line of readJournal(project.workspace.journal).lines) {
      const subject = [entry, ...messages].find(({ id }) => concerns(line, id));
      if (subject)
        moments.push({ at: line.at, text: tell(line, subject === entry ? 'it' : `the ${subject.kind}`, subject.id) });
    }
    return moments.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  },
  print: (moments) => moments.map(momentLine).join('\n'),
});

function written({ ticket }: Entry, text: string): Moment {
  return { at: new Date(ticket.created).toISOString(), text };
}

function concerns(line: JournalLine, id: string): boolean {
  if (['seen', 'intent', 'worked', 'pinned', 'ended', 'continuing'].includes(line.type)) return false;
  if (line.type === 'stock') return line.held.includes(id);
  const { ticket, tickets } = line as { ticket?: unknown; tickets?: (string | { id?: string })[] };
  return (
    ticket === id || (Array.isArray(tickets) && tickets.some((it) => (typeof it === 'string' ? it : it.id) === id))
  );
}

function tell(line: JournalLine, subject: string, id: string): string {
  switch (line.type) {
    case 'stock':
      return 'held, as it was here before the first start';
    case 'delivered':
      return line.receipt === 'read' ? `you read ${subject}` : `${line.role} received ${subject} (${line.receipt})`;
    case 'released':
      return `you released ${subject}`;
    case 'closed':
      return 'marked as finished in its own file';
    case 'reopened':
      return 'opened again by an edit';
    case 'notice':
      return `you were told: ${line.text}`;
    default:
      return describeLine(line)
        .replace(/^\S+ \S+/, '')
        .replace(id, '')
        .replace(/ +/g, ' ')
        .trim();
  }
}
