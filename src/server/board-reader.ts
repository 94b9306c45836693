import { isUnfinished } from '../board/entry.ts';
import type { Records } from '../board/records.ts';
import type { WorkingSet } from '../board/working-set.ts';
import { type Project, roleIds } from '../config/project.ts';
import type { RoleRunner } from '../team/role-runner.ts';
import { reaches } from '../tickets/address.ts';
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

/** Reads the ticket folder into a board, for the server. */
export class BoardReader {
  readonly #set: WorkingSet;
  #last: Fold | null = null;
  readonly close: () => Promise<void>;

  /** `hint` is called whenever the folder may have changed. */
  constructor(workspace: Workspace, set: WorkingSet, hint: () => void) {
    this.#set = set;
    this.close = watchTickets(workspace, (path) => {
      if (path) set.folder.hint(path);
      else set.folder.sweep(SWEEP);
      hint();
    });
    // Any file may have been edited while nobody was watching.
    set.folder.sweepAll();
  }

  /**
   * The board as of now, and the very same one while nothing has changed. A reply whose writer is still in its turn
   * is not yet settled. New files, and rewrites of the work in hand, are seen whatever the watcher has reported.
   */
  read(project: Project, runners: RoleRunner[], now: number): Records {
    const { folder, history } = this.#set;
    const last = this.#last;
    for (const path of last?.inHand ?? []) folder.suspect(path);
    const listing = folder.scan(roleIds(project));
    const mayChange = ({ from, modified, completeAt }: Ticket): boolean =>
      now < completeAt ||
      runners.some(({ role, busySince }) => busySince !== null && modified >= busySince && reaches(from, role.id));
    const { revision } = history.tickets;
    const same = last?.listing === listing && last.revision === revision;
    if (same && last.unsettled.every(mayChange)) return { listing, history, board: last.board };

    const records = this.#set.read(listing.roles, mayChange);
    const fold: Fold = { ...records, revision, unsettled: [], inHand: [] };
    for (const entry of records.board.values()) {
      if (!entry.settled) fold.unsettled.push(entry.ticket);
      if (entry.holder && isUnfinished(entry))
        fold.inHand.push(...[entry, ...entry.replies].map((it) => it.ticket.path));
    }
    this.#last = fold;
    return records;
  }
}
