import type { CheckResult } from '../../team/live-team.ts';

export interface Check {
  ticket: string;
  /** The reply that said "done", or the task itself if it was marked so. */
  claim: string;
  digest: string;
  passed: boolean;
  /** It failed, and no try is left. */
  final: boolean;
  results: CheckResult[];
}

declare module '../../journal/event.ts' {
  interface JournalEvents {
    checks: { type: 'checked' } & Check;
  }
}
