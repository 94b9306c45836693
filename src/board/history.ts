import type { JournalLine } from '../journal/event.ts';
import type { Board } from './entry.ts';
import { DeliveryHistory } from './folds/deliveries.ts';
import { NoticeHistory } from './folds/notices.ts';
import { RoleHistory } from './folds/roles.ts';
import { ShellHistory } from './folds/shell.ts';
import { TicketHistory } from './folds/tickets.ts';

/** Keeps what one part of the product needs to know of the journal. It must take each line in constant time. */
interface Fold {
  apply(line: JournalLine): void;
}

type FoldClass<Kind extends Fold = Fold> = new () => Kind;

/** What a feature adds to the history and the board. */
export interface BoardPart {
  fold?: FoldClass;
  /**
   * Changes the states of tasks by what the journal says. It must not change a ticket's parent or replies, which
   * are cached.
   */
  amend?(board: Board, history: History): void;
}

/** The journal, folded. */
export class History {
  readonly tickets = new TicketHistory();
  readonly deliveries = new DeliveryHistory();
  readonly roles = new RoleHistory();
  readonly notices = new NoticeHistory();
  readonly shell = new ShellHistory();
  /** How many lines have been folded in. */
  length = 0;
  readonly #folds = new Map<unknown, Fold>();

  constructor(lines: JournalLine[], features: readonly BoardPart[]) {
    for (const own of [this.tickets, this.deliveries, this.roles, this.notices, this.shell]) this.#folds.set(own, own);
    for (const { fold } of features) if (fold) this.#folds.set(fold, new fold());
    for (const line of lines) this.apply(line);
  }

  /** A feature's part of the history. */
  of<Kind extends Fold>(kind: FoldClass<Kind>): Kind {
    const fold = this.#folds.get(kind);
    if (fold instanceof kind) return fold;
    throw new Error(`No feature in the list has the fold ${kind.name}.`);
  }

  apply(line: JournalLine): void {
    this.length++;
    for (const fold of this.#folds.values()) fold.apply(line);
  }
}
