import type { Status } from './status.ts';
import type { NearMissSummary, TicketSummary } from './tickets.ts';

/** All that an attached client shows, except the inside of panes. */
export interface Snapshot {
  status: Status;
  /** The working set, without what is archived. */
  tickets: TicketSummary[];
  nearMisses: NearMissSummary[];
  /** How many are left out: the archive, and old finished threads. */
  archived: number;
  /** If present, `tickets` has only those that changed or are new since the last snapshot, and these ids are gone. */
  removed?: string[];
}
