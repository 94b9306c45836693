import type { JournalLine } from '../../journal/event.ts';

/** More than a night's work, and few enough to keep in memory. */
const MOST_ENDINGS = 500;

/** The change of an item's last try, and why it did not pass. */
interface LastTry {
  ticket?: string;
  reason?: string;
}

/** A change that was merged, or an item of a backlog that was closed. */
export type Ending =
  | { at: number; change: string; commit: string }
  | ({ at: number; title: string; passed: boolean; commit: string | null; url?: string } & LastTry);

/** The latest endings that no ticket records, oldest first. An item and its change count as one. */
export class InboxHistory {
  readonly endings: Ending[] = [];
  /** The tries that are being closed, by their marks. */
  private readonly closing = new Map<string | undefined, LastTry>();

  apply(line: JournalLine): void {
    if (line.type === 'change-merged') {
      this.#take((it) => 'ticket' in it && it.ticket === line.change);
      this.endings.push({ at: Date.parse(line.at), change: line.change, commit: line.commit });
    } else if (line.type === 'item-judged') {
      this.closing.set(line.mark, { ticket: line.ticket, reason: line.reason?.split('\n')[0] });
    } else if (line.type === 'item-closed') {
      const { mark, title, outcome, url } = line;
      const { ticket, reason } = this.closing.get(mark) ?? {};
      this.closing.delete(mark);
      if (!line.final && outcome !== 'passed') return;
      const passed = outcome === 'passed';
      const merge = passed ? this.#take((it) => 'change' in it && it.change === ticket) : undefined;
      const commit = line.commit ?? merge?.commit ?? null;
      this.endings.push({ at: Date.parse(line.at), title, passed, commit, url, ticket, reason });
    }
    if (this.endings.length > MOST_ENDINGS) this.endings.shift();
  }

  #take(matches: (ending: Ending) => boolean): Ending | undefined {
    const index = this.endings.findLastIndex(matches);
    return index < 0 ? undefined : this.endings.splice(index, 1)[0];
  }
}
