import type { JournalLine } from '../../journal/event.ts';
import { append } from '../../support/collections.ts';
import { PagedList, PagedMap } from '../../support/pages.ts';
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

interface Commit {
  ticket: string;
  from: string;
  to: string;
}

/** What the journal says of each task's changes. */
export class GitHistory {
  readonly changes = new ChangeHistory();
  readonly moments = new PagedList<Moment>();
  suspended: string | null = null;
  readonly branches = new PagedMap<TaskBranch>();
  readonly conflicts = new PagedMap<string[]>();
  hasBranches = false;
  /** Some task has been built on another machine. */
  hasUsedHost = false;
  /** By the branch's name: the task that it is for, and the first task that goes onto it. */
  readonly taskOn = new PagedMap<string>();
  readonly firstOnto = new PagedMap<string>();
  private readonly commits = new PagedMap<(Commit & { order: number })[]>();
  private commitCount = 0;
  /** The first and the last of `moments` in which each task was worked on. */
  private readonly spans = new PagedMap<[first: number, last: number]>();

  /** Each role's task since the last checkpoint. */
  get working(): ReadonlyMap<string, string> {
    return this.moments.at(-1)?.working ?? new Map();
  }

  /** What these tasks put on their thread's branch, oldest first. */
  commitsOf(tickets: Iterable<string>): Commit[] {
    return [...tickets].flatMap((id) => this.commits.get(id) ?? []).sort((a, b) => a.order - b.order);
  }

  /** The checkpoints from the start of the work on these tasks to its end. */
  momentsOf(tickets: Iterable<string>): Moment[] {
    const places = [...tickets].flatMap((id) => this.spans.get(id) ?? []).sort((a, b) => a - b);
    return places.length > 0 ? this.moments.slice(places[0] ?? 0, (places.at(-1) ?? 0) + 2) : [];
  }

  apply(line: JournalLine): void {
    this.changes.apply(line);
    if (line.type === 'checkpoint') {
      const working = new Map(this.working);
      if (line.ticket || line.untasked) working.set(line.role, line.ticket ?? NO_TASK);
      else working.delete(line.role);
      const place = this.moments.push({ commit: line.commit, working });
      for (const id of working.values()) this.spans.set(id, [this.spans.get(id)?.[0] ?? place, place]);
    } else if (line.type === 'suspended') {
      this.suspended = line.thread;
    } else if (line.type === 'branched') {
      this.branches.set(line.ticket, line);
      this.hasBranches = true;
      if (!this.taskOn.has(line.branch)) this.taskOn.set(line.branch, line.ticket);
      if (!this.firstOnto.has(line.onto)) this.firstOnto.set(line.onto, line.ticket);
      this.hasUsedHost ||= line.host !== undefined;
    } else if (line.type === 'conflicted') {
      this.conflicts.set(line.ticket, [...(this.conflicts.get(line.ticket) ?? []), ...line.files]);
    } else if (line.type === 'committed') {
      append(this.commits, line.ticket, {
        ticket: line.ticket,
        from: line.from,
        to: line.to,
        order: this.commitCount++,
      });
    }
  }
}
