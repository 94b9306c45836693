import { buildBoard } from '../board/board.ts';
import { isUnfinished } from '../board/entry.ts';
import type { History } from '../board/history.ts';
import type { Records } from '../board/records.ts';
import { type Project, roleIds } from '../config/project.ts';
import { FEATURES } from '../features/all.ts';
import type { RoleRunner } from '../team/role-runner.ts';
import { reaches } from '../tickets/address.ts';
import { TicketFolder } from '../tickets/folder.ts';
import type { Ticket } from '../tickets/ticket.ts';
import type { Workspace } from '../tickets/workspace.ts';
import { watchTickets } from './watcher.ts';

/** How many files each slow tick looks at, for a rewrite that the watcher missed. */
const SWEEP = 500;

interface Fold extends Records {
  revision: number;
  /** The replies that did not count yet. */
  unsettled: Ticket[];
  /** The files of the tasks that roles hold, and of their replies. */
  inHand: string[];
}

/** The server's eye on the ticket folder. */
export class BoardReader {
  readonly #folder: TicketFolder;
  #last: Fold | null = null;
  readonly close: () => Promise<void>;

  /** `hint` is called whenever the folder may have changed. */
  constructor(workspace: Workspace, hint: () => void) {
    this.#folder = new TicketFolder(workspace);
    this.close = watchTickets(workspace, (path) => {
      if (path) this.#folder.suspect(path);
      else this.#folder.sweep(SWEEP);
      hint();
    });
  }

  /**
   * The board as of now, and the very same one while nothing has changed. A reply whose writer is still in its turn
   * is not yet settled. New files, and rewrites of the work in hand, are seen whatever the watcher has reported.
   */
  read(project: Project, history: History, runners: RoleRunner[], now: number): Records {
    const last = this.#last;
    for (const path of last?.inHand ?? []) this.#folder.suspect(path);
    const listing = this.#folder.scan(roleIds(project));
    const mayChange = ({ from, modified, completeAt }: Ticket): boolean =>
      now < completeAt ||
      runners.some(({ role, busySince }) => busySince !== null && modified >= busySince && reaches(from, role.id));
    const { revision } = history.tickets;
    const same = last?.listing === listing && last.history === history && last.revision === revision;
    if (same && last.unsettled.every(mayChange)) return { listing, history, board: last.board };

    const board = buildBoard({
      tickets: listing.tickets,
      history,
      features: FEATURES,
      roles: listing.roles,
      mayChange,
    });
    const fold: Fold = { listing, history, board, revision, unsettled: [], inHand: [] };
    for (const entry of board.values()) {
      if (!entry.settled) fold.unsettled.push(entry.ticket);
      if (entry.holder && isUnfinished(entry))
        fold.inHand.push(...[entry, ...entry.replies].map((it) => it.ticket.path));
    }
    this.#last = fold;
    return { listing, history, board };
  }
}
