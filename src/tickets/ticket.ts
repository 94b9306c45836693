export type Kind = 'task' | 'reply' | 'note';

export const VERDICTS = ['pass', 'fail', 'blocked', 'question'] as const;
export type Verdict = (typeof VERDICTS)[number];

export type TaskState = 'open' | 'active' | 'done' | 'failed' | 'blocked' | 'cancelled' | 'superseded';

/** What a file's name says. */
export interface TicketName {
  /** The file's stem. */
  id: string;
  /** YYYYMMDD. */
  date: string;
  /** The day's number, as written: `007`, `ID012`, `014b`. */
  seq: string;
  from: string;
  /** Empty if it is addressed to nobody, as an issue or a review is. */
  to: string;
}

/** A status line: the words as written, and what they mean if we know them. */
export interface Status {
  text: string;
  state: TaskState | null;
  verdict: Verdict | null;
}

/** What a file's text says. */
export interface TicketContent {
  title: string;
  /** The Markdown below the front matter. */
  body: string;
  /** All of the front matter, for keys that the protocol leaves to others. */
  fields: Record<string, unknown>;
  /** What the front matter says that it is. */
  type: Kind | null;
  sender: string | null;
  recipient: string | null;
  /** The creation time that it states, as written. */
  stated: string | null;
  parent: string | null;
  threadKey: string | null;
  inReplyTo: string | null;
  /** What it may be answering, the strongest evidence first. The references of one key are together. */
  references: string[][];
  supersedes: string | null;
  /** References, or prose in which there was none. */
  dependsOn: string[];
  /** Globs of the files that are locked while the task is in hand. */
  files: string[];
  /** 0 goes first. */
  priority: number;
  /** How the work ended, if it says so apart from its status. */
  verdict: Verdict | null;
  status: Status | null;
  warnings: string[];
}

export interface Ticket extends TicketName, TicketContent {
  /** The name's first word, in capitals. */
  prefix: string;
  /** Date and number in the form in which they are compared. */
  number: string;
  /** What follows the recipient in the name: a slug, a tag or the count of a further message. */
  tail: string;
  /** Its prefix or its folder marks it as a reply. */
  filedAsReply: boolean;
  path: string;
  archived: boolean;
  /** By our clock, and never in the future. */
  created: number;
  modified: number;
  /** The file's own time, which only says whether it has been written again. */
  mtime: number;
  /** Before this time its writer may not have finished. */
  completeAt: number;
  /** Changes whenever the text does. */
  digest: string;
}

/** A file that looks meant as a ticket and cannot be routed. */
export interface NearMiss {
  path: string;
  cause: string;
  /** The path that was probably meant. */
  likely: string | null;
  /** `likely` is the one right answer, so the file may be renamed unseen. */
  certain: boolean;
  /** The address that seems to have written it. */
  from: string | null;
  archived: boolean;
}
