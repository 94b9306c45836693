import { type Board, type Entry, isUnfinished } from '../board/entry.ts';
import { awaitsAnswer, awaitsPerson } from '../board/unread.ts';
import type { WorkingSet } from '../board/working-set.ts';
import type { JournalPosition } from '../journal/position.ts';
import { currentTasks } from '../routing/current-tasks.ts';
import type { TeamState } from '../routing/plan-input.ts';
import { pendingTickets } from '../routing/queue.ts';
import type { Feature } from '../team/live-team.ts';
import { awaitsClosingNote } from './ticket-notices.ts';

/** How many finished tickets stay in the working set, and so in the tree. */
const KEEP = 100;
/** How many leave it at a time, at least, since the index is written each time. */
const BATCH = 40;
/** How often the board is searched for them, unless it has grown by a batch. */
const SEARCH_MS = 10_000;
/** A command folds the journal's lines that are newer than the index. */
const MOST_UNSAVED_LINES = 1000;
/** The wait after a failure to write the index, which costs only speed. */
const RETRY_MS = 60_000;

/** Keeps the working set small and the index up to date. */
export class Indexer {
  readonly #set: WorkingSet;
  readonly #features: readonly Feature[];
  #searched: { board: WeakRef<Board>; size: number; at: number } | null = null;
  #hasUnsavedThreads = false;
  #retryAt = 0;

  constructor(set: WorkingSet, features: readonly Feature[]) {
    this.#set = set;
    this.#features = features;
  }

  /** Whether the first search for finished threads, or the saving of its result, is still to come. */
  isBehind(board: Board): boolean {
    return this.#hasUnsavedThreads || (!this.#searched && board.size >= KEEP + BATCH);
  }

  /** Returns whether any thread left the working set. Every duty must have seen `state`, and found nothing to record. */
  putAsideFinished(state: TeamState): boolean {
    const { board } = state;
    const last = this.#searched;
    const isDue =
      !last ||
      board.size >= last.size + BATCH ||
      (last.board.deref() !== board && performance.now() > last.at + SEARCH_MS);
    if (board.size < KEEP + BATCH || !isDue) return false;
    const groups = this.#set.finishedGroups(board, neededIn(state, this.#features), KEEP);
    const count = groups.reduce((sum, { length }) => sum + length, 0);
    const leaving = count >= BATCH ? count : 0;
    this.#searched = { board: new WeakRef(board), size: board.size - leaving, at: performance.now() };
    if (leaving === 0) return false;
    this.#set.putAside(groups);
    this.#hasUnsavedThreads = true;
    return true;
  }

  /** A small project gets no index. `position` is null while the journal lacks some of the history. */
  saveIfDue(position: () => JournalPosition | null): void {
    const { history, savedLength } = this.#set;
    const isBehind = this.#hasUnsavedThreads || history.length >= savedLength + MOST_UNSAVED_LINES;
    const isLost = savedLength > 0 && !this.#set.isSaved;
    const journal = (isBehind || isLost) && performance.now() >= this.#retryAt && position();
    if (!journal) return;
    this.#retryAt = performance.now() + RETRY_MS;
    this.#set.save(journal);
    this.#retryAt = 0;
    this.#hasUnsavedThreads = false;
  }
}

/** Whether anyone has yet to do anything about an entry. */
export function neededIn(state: TeamState, features: readonly Feature[]): (entry: Entry) => boolean {
  const { history, now } = state;
  const undelivered = new Set(pendingTickets(state, currentTasks(state)).map(({ entry }) => entry));
  return (entry) =>
    isUnfinished(entry) ||
    entry.pending !== null ||
    undelivered.has(entry) ||
    awaitsPerson(history, entry) ||
    awaitsAnswer(history, entry) ||
    // A reply from before its task's approval never settles, and is withheld.
    (!entry.settled && !entry.withheld) ||
    now < entry.ticket.completeAt ||
    !history.tickets.seen.has(entry.id) ||
    awaitsClosingNote(entry, history) ||
    features.some(({ keeps }) => keeps?.(entry, state));
}
