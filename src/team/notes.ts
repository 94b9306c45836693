import { relative } from 'node:path';
import type { Board, Entry } from '../board/entry.ts';
import type { Project } from '../config/project.ts';
import type { ProjectState } from '../routing/plan-input.ts';
import { SYSTEM } from '../tickets/address.ts';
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

/** Writes each ticket once. Its key is in its front matter, so a crash can neither lose nor double it. */
export class OnceWriter {
  /** The keys on `#board`, and those written by this server, which the board may not show yet. */
  readonly #keys = new Set<unknown>();
  #board: Board | null = null;

  /** Returns whether it wrote. */
  write({ project, board }: ProjectState, key: string, compose: () => SystemTicket): boolean {
    if (board !== this.#board) for (const { ticket } of board.values()) this.#keys.add(ticket.fields.key);
    this.#board = board;
    if (this.#keys.has(key)) return false;
    writeSystemTicket(project, compose(), key);
    this.#keys.add(key);
    return true;
  }
}

export function writeSystemTicket(
  { workspace }: Project,
  { answers, from = SYSTEM, to, fields, body }: SystemTicket,
  key?: string,
): Written {
  const draft = { from, to, body, fields: { ...fields, in_reply_to: answers?.id, key } };
  return answers ? writeAnswer(workspace, answers.ticket, draft) : writeTicket(workspace, draft);
}

export function pathOf(project: Project, { ticket }: Entry): string {
  return relative(project.root, ticket.path);
}

/** Another ticket's text inside one of ours. As a quote, its status lines cannot be taken for ours. */
export function quote(text: string): string {
  return text.trim().replace(/^/gm, '> ');
}
