import type { TaskState, Verdict } from '../../tickets/ticket.ts';

/** What the server learned or was told about a ticket. */
export type TicketEvent =
  /** The first start in a folder: what was there counts as delivered, or is held for the person. */
  | { type: 'stock'; delivered: TicketVersion[]; held: string[]; misnamed?: string[] }
  /**
   * A ticket was first seen, with what the sender's turn says about where it belongs. `open` is for the person's tasks,
   * and `key` for a ticket that the server writes only once.
   */
  | { type: 'seen'; ticket: string; parent?: string; beside?: string; open?: boolean; key?: string }
  /** A role was told that these files, which it wrote, cannot be routed. */
  | { type: 'misnamed'; role: string; files: string[] }
  /** A task was finished in its own file, with no reply, or an edit took that back. */
  | { type: 'closed' | 'reopened'; ticket: string }
  | ({ type: 'ended' } & Outcome)
  /** A task that had ended goes on, after a new reply or an answer. Its role has it already. */
  | { type: 'continuing'; ticket: string }
  | ({ type: 'pinned' } & Pin)
  | { type: 'released'; ticket: string }
  | ({ type: 'ruled' } & Ruling);

export interface TicketVersion {
  id: string;
  digest: string;
}

/** How a task ended, and what said so. */
export interface Outcome {
  ticket: string;
  state: TaskState;
  verdict: Verdict | null;
  /** Of the task's text at that time. */
  digest: string;
  /** The reply, the task that took over, or the task itself. */
  by: string;
  /** The digest of that one's text. */
  proof: string;
  /** Git has since set that file back, to the text in `proof`. */
  reverted?: boolean;
}

/** A ticket is a task from here on. One of the server's own also keeps its place in its run. */
export interface Pin {
  ticket: string;
  digest: string;
  parent?: string | null;
  fields?: Record<string, unknown>;
}

/** The rules that a task falls under. */
export interface Ruling {
  ticket: string;
  /** The text when it was first seen. */
  digest: string;
  /** Its result counts only once it is checked; it goes out only once it is approved. */
  verify: boolean;
  approve: boolean;
}
