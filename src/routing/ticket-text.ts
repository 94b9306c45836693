// Tickets with their text, for where a role gets more than a one-line prompt: a batch, `collect`, and in mid-turn.
import { relative } from 'node:path';
import type { Entry } from '../board/entry.ts';
import { shortForm } from '../board/lookup.ts';
import { isPerson } from '../tickets/address.ts';
import { ownTaskOf, subjectOf, wantOf } from './wants.ts';

/** Each ticket's heading, its text and what it asks of the role. Agents cut long output, so `room` limits the texts. */
export function ticketsAsText(entries: Entry[], role: string, cwd: string, room: number): string {
  let left = room;
  const sections = entries.map((entry, index) => {
    const { kind, verdict, ticket } = entry;
    const body = ticket.body.trim();
    const fits = body.length <= left;
    if (fits) left -= body.length;
    const place = entries.length > 1 ? `${index + 1} of ${entries.length}: ` : '';
    const what = `${kind} from ${isPerson(ticket.from) ? 'the person' : ticket.from}${verdict ? `, ${verdict}` : ''}`;
    const heading = `=== ${place}${what} (${relative(cwd, ticket.path)})`;
    return [heading, fits ? body : 'It is long, so read that file.', `--> ${instructionFor(entry, role)}`].join('\n\n');
  });
  return sections.join('\n\n');
}

/** What a role is to do about a ticket, in full sentences. */
export function instructionFor(entry: Entry, role: string): string {
  const reply = `agentteam reply ${shortForm(entry)}`;
  const own = ownTaskOf(entry, role);
  const task = shortForm(subjectOf(entry) ?? entry);
  switch (wantOf(entry, role)) {
    case 'task':
      return `Do this task, then run \`${reply}\` with the verdict pass, fail, blocked or question.`;
    case 'answer':
      return `Answer this question with \`${reply} --body TEXT\`. The task then goes on.`;
    case 'unblock':
      return `Remove what blocks this task, or ask someone who can. Then say so with \`${reply} --body TEXT\`, and it goes on.`;
    case 'go-on':
      return `This answers you. Go on with task ${task}, and reply to that when it is done.`;
    case 'result':
      return `Act on this result${own ? `, as part of task ${shortForm(own)}` : ''}. It needs no answer.`;
    case 'follow':
      return 'Follow this first: it wins over your task where they differ. Then go on, unless it says to stop.';
    case 'stop':
      return `Stop work on ${task}, and write no reply to it.`;
    case 'read':
      return 'Take this into account, and go on with your work. It needs no answer.';
    case 'nothing':
      return 'This is only for you to know. It needs no answer.';
  }
}
