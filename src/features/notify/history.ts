import type { JournalLine } from '../../journal/event.ts';
import { PagedSet } from '../../support/pages.ts';

/**
 * A webhook is done with some news: it took it, refused it for good, or was added after it.
 * `hook` and `news` are digests, so that no address is written down.
 */
type NotifyEvent = {
  type: 'notified';
  hook: string;
  kind: string;
  outcome: 'sent' | 'refused' | 'added';
  news: string[];
};

declare module '../../journal/event.ts' {
  interface JournalEvents {
    notify: NotifyEvent;
  }
}

/** Exits closer together than this are one crash. */
const SAME_CRASH_MS = 5 * 60_000;
/** The clock may have been set back by this much since a webhook was added. */
const CLOCK_SLACK_MS = 2 * 3_600_000;

/** What each webhook has had, and the crashes, which leave no other trace once the role is back. */
export class NotifyHistory {
  /** When each webhook was added. */
  readonly addedAt = new Map<string, number>();
  private readonly done = new PagedSet();
  /** Each role's latest run of exits, until it is started afresh. */
  readonly crashes = new Map<string, { since: number; at: number; cause: string }>();

  isDone(hook: string, news: string): boolean {
    return this.done.has(`${hook} ${news}`);
  }

  /** An old thread that comes back to the working set may have ended long before a webhook was added. */
  predates(hook: string, endedAt: number = Number.POSITIVE_INFINITY): boolean {
    return endedAt < (this.addedAt.get(hook) ?? 0) - CLOCK_SLACK_MS;
  }

  apply(line: JournalLine): void {
    if (line.type === 'notified') {
      if (!this.addedAt.has(line.hook)) this.addedAt.set(line.hook, Date.parse(line.at));
      for (const id of line.news) this.done.add(`${line.hook} ${id}`);
    } else if (line.type === 'exited') {
      const at = Date.parse(line.at);
      const last = this.crashes.get(line.role);
      const since = last && at - last.at < SAME_CRASH_MS ? last.since : at;
      this.crashes.set(line.role, { since, at, cause: line.cause });
    } else if (line.type === 'restarted') {
      this.crashes.delete(line.role);
    } else if (line.type === 'up') {
      this.crashes.clear();
    }
  }
}
