import type { JournalLine } from '../../journal/event.ts';
import { PagedMap } from '../../support/pages.ts';
import type { EarlyReply, Rejection } from './events.ts';

/** The person's decisions, by ticket id. */
export class ApprovalHistory {
  /** The approval that was given last. */
  readonly approved = new PagedMap<{ id: string; at: number; early?: EarlyReply[] }>();
  readonly rejected = new PagedMap<Rejection>();
  /** The head of each change that has commits. A clean move onto another base leaves it what it was. */
  readonly heads = new PagedMap<string>();

  apply(line: JournalLine): void {
    if (line.type === 'approved')
      this.approved.set(line.ticket, { id: line.approval, at: Date.parse(line.at), early: line.early });
    // An approval is for doing the work once.
    else if (line.type === 'reopened') this.approved.delete(line.ticket);
    else if (line.type === 'rejected') this.rejected.set(line.ticket, line);
    else if (line.type === 'change-moved' && line.head && !line.clean)
      this.heads.set(line.change, line.head === line.start ? '' : line.head);
  }
}
