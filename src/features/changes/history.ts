import type { JournalLine } from '../../journal/event.ts';
import { ChangeHistory } from './change-history.ts';
import type { TaskBranch } from './events.ts';

/** Stands for the task of a role that works without one, as when the person talks to it. */
export const NO_TASK = '';

/** A checkpoint of the shared checkout. */
export interface Moment {
  commit: string;
  /** Each role's task, from here to the next checkpoint. */
  working: ReadonlyMap<string, string>;
}

/** What the journal says of each task's changes. */
export class GitHistory {
  readonly changes = new ChangeHistory();
  readonly moments: Moment[] = [];
  suspended: string | null = null;
  readonly branches = new Map<string, TaskBranch>();
  readonly conflicts = new Map<string, string[]>();
  readonly commits: { ticket: string; from: string; to: string }[] = [];

  /** Each role's task since the last checkpoint. */
  get working(): ReadonlyMap<string, string> {
    return this.moments.at(-1)?.working ?? new Map();
  }

  apply(line: JournalLine): void {
    this.changes.apply(line);
    if (line.type === 'checkpoint') {
      const working = new Map(this.working);
      if (line.ticket || line.untasked) working.set(line.role, line.ticket ?? NO_TASK);
      else working.delete(line.role);
      this.moments.push({ commit: line.commit, working });
    } else if (line.type === 'suspended') {
      this.suspended = line.thread;
    } else if (line.type === 'branched') {
      this.branches.set(line.ticket, line);
    } else if (line.type === 'conflicted') {
      this.conflicts.set(line.ticket, [...(this.conflicts.get(line.ticket) ?? []), ...line.files]);
    } else if (line.type === 'committed') {
      this.commits.push(line);
    }
  }
}
