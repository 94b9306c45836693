import type { CheckedTree, CheckResult } from '../../team/live-team.ts';

/** It has a tree if it ran a command in a git checkout. */
export interface Check extends Partial<CheckedTree> {
  ticket: string;
  /** The reply that said "done", or the task itself if it was marked so. */
  claim: string;
  digest: string;
  passed: boolean;
  /** It failed, and no try is left. */
  final: boolean;
  results: CheckResult[];
}

/** A run of a task's checks that gave no result, because its files changed meanwhile. */
export interface Recheck {
  ticket: string;
  cause: string;
  /** The files that changed while no role was at work on them. */
  files?: string[];
  /** A colleague works in the same folder, and must come to rest before the next run. */
  crowded?: boolean;
}

/** A run of a check's commands on the commit from which some failed work started. */
export interface BaseCheck {
  commit: string;
  commands: string[];
  /** The command that failed there, if one did, and the file with its output. */
  failed?: string;
  log?: string;
}

declare module '../../journal/event.ts' {
  interface JournalEvents {
    checks: ({ type: 'checked' } & Check) | ({ type: 'recheck' } & Recheck) | ({ type: 'base-checked' } & BaseCheck);
  }
}
