import type { Kind, TaskState, Ticket, Verdict } from '../tickets/ticket.ts';

/** Files closer in time than this may have been copied or checked out together, in an order that means nothing. */
export const TOGETHER_MS = 1000;

/** A ticket in its place on the board. */
export interface Entry {
  id: string;
  ticket: Ticket;
  kind: Kind;
  /** Null for replies and notes. */
  state: TaskState | null;
  verdict: Verdict | null;
  /** False for a reply whose writer has not come to rest. It counts for nothing yet. */
  settled: boolean;
  /** What a reply or note answers, and what answers this, oldest first. */
  replyTo: Entry | null;
  replies: Entry[];
  parent: Entry | null;
  /** The link to the parent or thread is ours, not the writer's. */
  inferred: boolean;
  children: Entry[];
  /** The id of the thread's first ticket. */
  thread: string;
  /** The task that took this one's place. */
  successor: Entry | null;
  /** The tasks that it waits for, after any reassigning. */
  dependencies: Entry[];
  /** What could not be linked. The ticket has its own, about its text. */
  warnings: string[];
  /** What was looked for in order to link it. */
  searches: Search[];
  /** The role that it was given to. Null for a broadcast. */
  holder: string | null;
  /**
   * Set by a feature's `amend` on a task that is being checked, or whose step waits for approval. The plan reports it.
   */
  pending: { reason: 'approval' | 'check' | 'held'; detail: string } | null;
  /** Set by a feature's `amend` on a reply that failed its check. It reaches nobody. */
  withheld: boolean;
  /** Set by a feature's `amend` on a repair: the id of the task that it replaces as its role's current task. */
  continues: string | null;
}

/** What linking looked for: the tickets with a key, or those with a day's number on any day up to `until`. */
export type Search = { key: string } | { seq: string; until: string };

/**
 * Tickets by id, oldest first. It lists the working set: every thread in which anything is left to do, and the latest
 * of the finished ones. `get` and `has` reach the older ones too, which are read from disk.
 */
export interface Board extends ReadonlyMap<string, Entry> {
  /** Absent if it lists every ticket. */
  readonly older?: OlderTickets;
}

/** The tickets that a board does not list. Each of their boards has whole threads. */
export interface OlderTickets {
  size: number;
  boardWith(id: string): Board | undefined;
  /** Those that may have a ticket so named. For a number with no date there is one for each day, the latest first. */
  boardsMatching(reference: string): Iterable<{ board: Board; date?: string }>;
  /** All of them, the latest first. */
  boards(): Iterable<Board>;
}

/** The task that stands for this one now, after any reassigning. */
export function current(task: Entry): Entry {
  let entry = task;
  while (entry.successor) entry = entry.successor;
  return entry;
}

/** A task that someone still has to work on, or that waits on a question. */
export function isUnfinished(entry: Entry): boolean {
  return entry.state === 'open' || entry.state === 'active' || (entry.kind === 'task' && entry.verdict === 'question');
}

/** A task that nobody is to finish: it was cancelled, or another took its place. */
export function isCalledOff(entry: Entry | null | undefined): boolean {
  return entry?.state === 'cancelled' || entry?.state === 'superseded';
}

/** A task that is over. A blocked one is not: an answer puts it back in hand. */
export function isClosed(task: Entry): boolean {
  return task.state === 'done' || task.state === 'failed' || isCalledOff(task);
}

/** A reply that says "I am blocked", while that is still the last word on its task. */
export function isOpenBlock(entry: Entry): boolean {
  return (
    entry.kind === 'reply' && entry.verdict === 'blocked' && entry.replyTo?.state === 'blocked' && !isAnswered(entry)
  );
}

/** A question that has no answer yet. */
export function isOpenQuestion(entry: Entry): boolean {
  if (entry.kind !== 'reply' || entry.verdict !== 'question' || isAnswered(entry)) return false;
  return entry.replyTo?.verdict === 'question';
}

/** Whether a reply has been answered since it was last written. */
export function isAnswered({ ticket, replies }: Entry): boolean {
  return replies.some((answer) => answer.ticket.modified > ticket.modified - TOGETHER_MS);
}

export function threadOf(board: Board, entry: Entry): Entry[] {
  return [...(board.older?.boardWith(entry.id) ?? board).values()].filter(({ thread }) => thread === entry.thread);
}

/** A ticket, its replies, and the replies to those. */
export function withReplies(entry: Entry): Entry[] {
  return [entry, ...entry.replies.flatMap(withReplies)];
}
