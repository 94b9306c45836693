import { relative } from 'node:path';
import type { Board, Entry } from '../board/entry.ts';
import { knownFiles, type Records } from '../board/records.ts';
import type { Project } from '../config/project.ts';
import type { ProjectState } from '../routing/plan-input.ts';
import { isPerson, SYSTEM } from '../tickets/address.ts';
import { titled } from '../tickets/content.ts';
import { type Draft, type Written, writeAnswer, writeTicket } from '../tickets/write.ts';

/** A ticket that agentteam writes. It is from SYSTEM unless it says otherwise. */
export interface SystemTicket extends Omit<Draft, 'from'> {
  from?: string;
  /** The ticket that it answers, whose number it takes. */
  answers?: Entry;
}

export interface Note {
  from?: string;
  to: string;
  /** The task on whose thread it goes. */
  about?: Entry;
  title: string;
  body: string;
}

/** A note queues like any ticket, and needs no answer. */
function note({ from, to, about, title, body }: Note): SystemTicket {
  return { from, to, answers: about, fields: { type: 'note' }, body: titled(title, body) };
}

export function noteToSender(task: Entry, title: string, body: string): SystemTicket {
  return note({ to: task.ticket.from, about: task, title, body });
}

export function writeNote(project: Project, given: Note): Written {
  return writeSystemTicket(project, note(given));
}

/** Writes each ticket once. Its key is in its front matter and then in the journal, so it is never lost or doubled. */
export class OnceWriter {
  /** The keys on `#board`, and those written by this server that the journal does not have yet. */
  readonly #keys = new Set<string>();
  #board: Board | null = null;

  /** Returns the ticket if it wrote one. */
  write(
    { project, board, history, listing }: ProjectState & Records,
    key: string,
    compose: () => SystemTicket,
  ): Written | null {
    const journaled = history.tickets.keys;
    if (journaled.has(key)) return null;
    if (board !== this.#board) {
      for (const known of this.#keys) if (journaled.has(known)) this.#keys.delete(known);
      for (const { ticket } of board.values())
        if (typeof ticket.fields.key === 'string') this.#keys.add(ticket.fields.key);
    }
    this.#board = board;
    if (this.#keys.has(key)) return null;
    const ticket = compose();
    const written = writeSystemTicket(project, ticket, key, knownFiles({ board, listing }, ticket.answers));
    this.#keys.add(key);
    return written;
  }
}

export function writeSystemTicket(
  { workspace }: Project,
  { answers, from = SYSTEM, to, fields, body }: SystemTicket,
  key?: string,
  known?: string[],
): Written {
  const draft = { from, to, body, fields: { ...fields, in_reply_to: answers?.id, key } };
  return answers ? writeAnswer(workspace, answers.ticket, draft, known) : writeTicket(workspace, draft, known);
}

/** An address as it stands at the start of a sentence that a role reads. */
export function nameOf(address: string): string {
  return isPerson(address) ? 'The person' : address;
}

export function pathOf(project: Project, { ticket }: Entry): string {
  return relative(project.root, ticket.path);
}

/** A ticket's text without its title. */
export function textOf({ ticket }: Entry): string {
  return ticket.body.trim().replace(/^# .*\n*/, '');
}

/** Another ticket's text inside one of ours. As a quote, its status lines cannot be taken for ours. */
export function quote(text: string): string {
  return text.trim().replace(/^/gm, '> ');
}
