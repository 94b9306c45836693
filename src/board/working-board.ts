import { parseReference } from '../tickets/reference.ts';
import type { Board, Entry, OlderTickets } from './entry.ts';
import type { Group, OldThreads } from './old-threads.ts';
import { keyOf } from './search-keys.ts';

/** A board that lists the working set, and reads an older thread from its files when asked for one of its tickets. */
export class WorkingBoard extends Map<string, Entry> implements Board {
  readonly older: OlderTickets;

  constructor(listed: Board, old: OldThreads, read: (group: Group) => Board) {
    super(listed);
    const boards = new Map<string, Board>();
    const boardOf = (group: Group | undefined): Board | undefined => {
      if (group && !boards.has(group.name)) boards.set(group.name, read(group));
      return group && boards.get(group.name);
    };
    this.older = {
      size: old.summary.tickets,
      boardWith: (id) => (listed.has(id) ? undefined : boardOf(old.withTicket(id))),
      *boardsMatching(reference) {
        const { number, seq } = parseReference(reference);
        const named = boardOf(old.withKey(keyOf(reference)));
        if (named) yield { board: named };
        if (number || !seq) return;
        for (const date of old.summary.days.toReversed()) {
          const board = boardOf(old.withKey(`${date}-${seq}`));
          if (board) yield { board, date };
        }
      },
      *boards() {
        for (const group of old.newestFirst()) yield read(group);
      },
    };
  }

  override get(id: string): Entry | undefined {
    return super.get(id) ?? this.older.boardWith(id)?.get(id);
  }

  override has(id: string): boolean {
    return this.get(id) !== undefined;
  }
}
