/** A task's own branch, in a role's worktree. */
export interface TaskBranch {
  ticket: string;
  role: string;
  branch: string;
  /** The branch of its change, or outside a change of its thread. */
  onto: string;
  /** Where the task began: the thread's tip, with any changes that it took over from another task. */
  start: string;
  worktree: string;
  /** The other machine on which its role works. */
  host?: string;
  /** The tips of the task branches whose work it took over whole. */
  inherited?: string[];
}

type GitEvent =
  /** In the shared checkout, a role turned to a task, to work that is `untasked`, or with neither came to rest. */
  | { type: 'checkpoint'; role: string; ticket?: string; untasked?: true; commit: string }
  /** While its roles are at rest, nothing that changes in the shared checkout is this thread's. Null ends that. */
  | { type: 'suspended'; thread: string | null }
  | ({ type: 'branched' } & TaskBranch)
  /** The thread's branch was merged into the task's, and these files were left for the role to resolve. */
  | { type: 'conflicted'; ticket: string; files: string[] }
  /** A task passed, and the thread's branch moved. */
  | { type: 'committed'; ticket: string; from: string; to: string };

declare module '../../journal/event.ts' {
  interface JournalEvents {
    changes: GitEvent;
  }
}
