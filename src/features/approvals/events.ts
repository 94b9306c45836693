/** A reply that a task had already when it was approved. */
export interface EarlyReply {
  id: string;
  mtime: number;
}

export interface Rejection {
  ticket: string;
  approval: string;
  reason: string;
  /** The step that the person sent the work back to. */
  to?: string;
}

declare module '../../journal/event.ts' {
  interface JournalEvents {
    approvals:
      | { type: 'approved'; ticket: string; approval: string; early?: EarlyReply[] }
      | ({ type: 'rejected' } & Rejection);
  }
}
