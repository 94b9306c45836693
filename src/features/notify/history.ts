import type { JournalLine } from '../../journal/event.ts';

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

/** What each webhook has had, and the crashes, which leave no other trace once the role is back. */
export class NotifyHistory {
  readonly done = new Map<string, Set<string>>();
  /** Each role's latest run of exits, until it is started afresh. */
  readonly crashes = new Map<string, { since: number; at: number; cause: string }>();

  apply(line: JournalLine): void {
    if (line.type === 'notified') {
      const done = this.done.get(line.hook) ?? new Set();
      for (const id of line.news) done.add(id);
      this.done.set(line.hook, done);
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
