/** What the server learned or was told about a ticket. */
export type TicketEvent =
  /** The first start in a folder: what was there counts as delivered, or is held for the person. */
  | { type: 'stock'; delivered: TicketVersion[]; held: string[]; misnamed?: string[] }
  /** A ticket's first sighting, with what the sender's turn says about where it belongs. `open` is for the person's tasks. */
  | { type: 'seen'; ticket: string; parent?: string; beside?: string; open?: boolean }
  /** A role was told that these files of its cannot be routed. */
  | { type: 'misnamed'; role: string; files: string[] }
  /** A task was finished in its own file, with no reply, or an edit took that back. */
  | { type: 'closed' | 'reopened'; ticket: string }
  | { type: 'released'; ticket: string }
  | ({ type: 'ruled' } & Ruling);

export interface TicketVersion {
  id: string;
  digest: string;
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
