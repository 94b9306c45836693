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
}

export interface Finish {
  run: string;
  passed: boolean;
  text: string;
}

type WorkflowEvent =
  /** The role was given a new conversation for this task. */
  | { type: 'freshened'; role: string; ticket: string }
  | ({ type: 'concluded' } & Conclusion)
  | ({ type: 'finished' } & Finish);

declare module '../../journal/event.ts' {
  interface JournalEvents {
    workflows: WorkflowEvent;
  }
}
