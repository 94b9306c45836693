import type { JournalLine } from '../journal/event.ts';
import { Paged, Pages } from '../support/pages.ts';
import type { Board } from './entry.ts';
import { DeliveryHistory } from './folds/deliveries.ts';
import { NoticeHistory } from './folds/notices.ts';
import { RoleHistory } from './folds/roles.ts';
import { ShellHistory } from './folds/shell.ts';
import { TicketHistory } from './folds/tickets.ts';

/**
 * Keeps what one part of the product needs to know of the journal. It must take each line in constant time. Its fields
 * are saved in the index, so they hold plain data and are not `#private`. One that grows with the history is `Paged`.
 */
interface Fold {
  apply(line: JournalLine): void;
}

type FoldClass<Kind extends Fold = Fold> = new () => Kind;

/** What a feature adds to the history and the board. */
export interface BoardPart {
  fold?: FoldClass;
  /**
   * Changes the states of tasks by what the journal says. It must not change a ticket's parent or replies, which
   * are cached, nor look beyond the task's thread and what that depends on.
   */
  amend?(board: Board, history: History): void;
}

type Fields = Record<string, unknown>;

/** A history without its paged collections. */
export interface HistorySummary {
  length: number;
  folds: Fields[];
}

/** For a history that is saved in the index. */
interface Storage {
  pages: Pages;
  saved?: HistorySummary;
  /** Hears of each ticket that a line names. */
  named?(id: string): void;
}

const TICKET_ID = /^(?:task|report|issue|review)-\S+$/i;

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
  readonly #named: Storage['named'];

  constructor(
    lines: JournalLine[],
    features: readonly BoardPart[],
    { pages, saved, named }: Storage = { pages: new Pages() },
  ) {
    for (const own of [this.tickets, this.deliveries, this.roles, this.notices, this.shell]) this.#folds.set(own, own);
    for (const { fold } of features) if (fold) this.#folds.set(fold, new fold());
    for (const [index, fold] of [...this.#folds.values()].entries())
      restore(fold, pages, String(index), saved?.folds[index]);
    this.length = saved?.length ?? 0;
    this.#named = named;
    for (const line of lines) this.apply(line);
  }

  get summary(): HistorySummary {
    return { length: this.length, folds: [...this.#folds.values()].map(fieldsOf) };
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
    if (this.#named) visitIds(line, this.#named);
  }
}

/** A fold may pass its lines on to others that it holds. */
function isFold(field: unknown): field is Fold {
  return typeof field === 'object' && field !== null && 'apply' in field;
}

function fieldsOf(fold: Fold): Fields {
  const whole = Object.entries(fold).filter(([, field]) => !(field instanceof Paged));
  return Object.fromEntries(whole.map(([name, field]) => [name, isFold(field) ? fieldsOf(field) : field]));
}

function restore(fold: Fold, pages: Pages, path: string, saved: Fields | undefined): void {
  for (const [name, field] of Object.entries(fold)) {
    if (field instanceof Paged) field.attach(pages, `${path}.${name}`);
    else if (isFold(field)) restore(field, pages, `${path}.${name}`, saved?.[name] as Fields | undefined);
    else if (saved) Object.assign(fold, { [name]: saved[name] });
  }
}

/** It matches anything shaped like a ticket's id, so that it needs no knowledge of the event's type. */
function visitIds(value: unknown, visit: (id: string) => void): void {
  if (typeof value === 'string' && TICKET_ID.test(value)) visit(value);
  else if (typeof value === 'object' && value !== null)
    for (const inner of Object.values(value)) visitIds(inner, visit);
}
