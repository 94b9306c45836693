import type { JournalLine } from '../../journal/event.ts';

/** More than a night's work, and few enough to keep in memory. */
const MOST_ENDINGS = 500;

/** A change that was merged, or an item of a backlog that was closed. */
export type Ending =
  | { at: number; change: string; commit: string }
  | { at: number; title: string; passed: boolean; commit: string | null };

/** The latest endings that no ticket records, oldest first. */
export class InboxHistory {
  readonly endings: Ending[] = [];

  apply(line: JournalLine): void {
    if (line.type === 'change-merged') {
      this.endings.push({ at: Date.parse(line.at), change: line.change, commit: line.commit });
    } else if (line.type === 'item-closed' && (line.final || line.outcome === 'passed')) {
      const { title, outcome, commit = null } = line;
      // The item's change has just been merged with this commit.
      if (commit && this.endings.at(-1)?.commit === commit) this.endings.pop();
      this.endings.push({ at: Date.parse(line.at), title, passed: outcome === 'passed', commit });
    }
    if (this.endings.length > MOST_ENDINGS) this.endings.shift();
  }
}
