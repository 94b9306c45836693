import * as z from 'zod';
import { type Moment, momentLine } from '../../api/timeline.ts';
import type { Entry } from '../../board/entry.ts';
import { requireTicket } from '../../board/lookup.ts';
import { isRun, stepMarkOf, tasksWithin } from '../../board/system.ts';
import type { JournalLine } from '../../journal/event.ts';
import { JournalSearch } from '../../journal/search.ts';
import { defineCommand } from '../../team/command.ts';
import { ticketArgument } from '../../team/command-arguments.ts';
import { isSystem } from '../../tickets/address.ts';
import type { Verdict } from '../../tickets/ticket.ts';
import { sentenceOf } from './timeline-sentences.ts';

const REPLIES: Record<Verdict, string> = {
  pass: 'replied that it is done',
  fail: 'replied that it has failed',
  blocked: 'replied that it is blocked',
  question: 'asked a question',
};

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
    return momentsOf(entry, project.workspace.journal, new JournalSearch());
  },
  print: (moments) => moments.map(momentLine).join('\n'),
});

/** What happened to a ticket, in order. A caller that asks again and again keeps its `search`. */
export function momentsOf(entry: Entry, journal: string, search: JournalSearch): Moment[] {
  const tasks = isRun(entry) ? tasksWithin(entry) : [entry];
  const messages = tasks.flatMap(({ replies }) => [...replies, ...replies.flatMap((reply) => reply.replies)]);
  const names = new Map([
    ...messages.map((it) => [it.id, `the ${it.verdict === 'question' ? 'question' : it.kind}`] as const),
    ...tasks.map((it) => [it.id, it === entry ? 'it' : nameOf(it)] as const),
  ]);
  const moments = [
    written(entry, `${entry.ticket.from || 'Someone'} wrote the ${entry.kind}.`),
    // The writing of the server's own steps and messages is left out: their later events are enough.
    ...[...tasks.flatMap(({ children }) => children), ...messages]
      .filter(({ ticket: { from } }) => !isSystem(from))
      .map((it) => written(it, sentenceOfTicket(it))),
    ...(entry.successor ? [written(entry.successor, `It was reassigned to ${entry.successor.ticket.to}.`)] : []),
  ];
  for (const line of search.linesNaming(journal, [...names.keys()])) {
    const subject = ticketsIn(line).flatMap((id) => names.get(id) ?? [])[0];
    const text = subject && sentenceOf(line, subject);
    if (text) moments.push({ at: line.at, text });
  }
  return moments.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

function written({ ticket }: Entry, text: string): Moment {
  return { at: new Date(ticket.created).toISOString(), text };
}

function nameOf(task: Entry): string {
  const step = stepMarkOf(task)?.step;
  return step ? `the ${step} step` : `${task.ticket.fields.repairs ? 'the repair' : 'the task'} ${task.ticket.seq}`;
}

function sentenceOfTicket({ kind, verdict, ticket: { from, to, seq, title } }: Entry): string {
  if (kind === 'task') return `${from} sent ${seq} to ${to}: ${title}`;
  return `${from} ${kind === 'note' ? 'wrote a note' : verdict ? REPLIES[verdict] : 'replied'}.`;
}

/** The ids of the tickets that an event is about, the nearest first. */
function ticketsIn(line: JournalLine): string[] {
  if (line.type === 'stock') return line.held;
  const { ticket, tickets, run, change } = line as Record<string, unknown>;
  const ids = [ticket, tickets, run, change].flat().map((it) => (it as { id?: unknown } | undefined)?.id ?? it);
  return ids.filter((id) => typeof id === 'string');
}
