import type { JournalLine } from '../../journal/event.ts';
import type { Rejection } from './events.ts';

/** The person's decisions, by ticket id. */
export class ApprovalHistory {
  /** The approval that was given last. */
  readonly approved = new Map<string, { id: string; at: number }>();
  readonly rejected = new Map<string, Rejection>();

  apply(line: JournalLine): void {
    if (line.type === 'approved') this.approved.set(line.ticket, { id: line.approval, at: Date.parse(line.at) });
    else if (line.type === 'rejected') this.rejected.set(line.ticket, line);
  }
}
