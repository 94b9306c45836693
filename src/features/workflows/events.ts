/** How one round of one step ended. Once journaled it stands, whatever is written later. */
export interface Conclusion {
  run: string;
  step: string;
  round: number;
  ticket: string;
  outcome: 'pass' | 'fail' | 'rejected' | 'cancelled';
  reply?: string;
  /** The steps that the reply or the person named. */
  steps?: string[];
  text?: string;
  /** The name of the check that it failed. */
  check?: string;
}

export interface Finish {
  run: string;
  passed: boolean;
  text: string;
  /** The reply of the step that sums it up for the person. */
  summary?: string;
  /** The person's task that it is part of, if that was still open. They then hear of it in the reply to that task. */
  within?: string;
}

/** A run was sent back. It ends `round`, whatever was under way, and opens a run that had ended. */
export interface Revision {
  run: string;
  round: number;
  /** The note that asked for it. */
  note: string;
  by: string;
  text: string;
  /** The steps that the work goes back to. Those after them run again too. */
  steps: string[];
  /** The request stands: the work must be brought up to date with its base. */
  update?: true;
}

type WorkflowEvent =
  ({ type: 'revised' } & Revision) | ({ type: 'concluded' } & Conclusion) | ({ type: 'finished' } & Finish);

declare module '../../journal/event.ts' {
  interface JournalEvents {
    workflows: WorkflowEvent;
  }
}
