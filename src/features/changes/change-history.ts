import type { Stat } from '../../git/diff.ts';
import type { JournalLine } from '../../journal/event.ts';
import { PagedMap, PagedSet } from '../../support/pages.ts';
import type { CheckResult } from '../../team/live-team.ts';

interface Opening {
  /** The id of the run's request. */
  change: string;
  branch: string;
  /** The branch that it is for, or the name or commit that it begins at if that is no branch. */
  base: string;
  /** The change that it is stacked on. */
  after?: string;
  /** It began under a release that had one branch for a whole thread. */
  adopted?: true;
}

/** How a change reached its base. What it brought is the difference between `from` and `commit`. */
export interface Landing {
  commit: string;
  from?: string;
  /** Its own head at the time, which a squash leaves out of the base's history. */
  head?: string;
}

/** A change's last push, and what has become of it. */
export interface Publication {
  remote: string;
  /** Its name there, and the commit that it has. */
  branch: string;
  head: string;
  /** The branch that it is for, by its name there and by its remote-tracking ref. */
  base: string;
  baseRef: string;
  /** The base that the person named, which holds for later pushes too. */
  chosenBase?: string;
  /** `pushed` needs no pull request from us, as on another forge. `unopened` still lacks one. */
  state: 'pushed' | 'unopened' | 'open' | 'closed' | 'merged';
  url?: string;
  /** Of the description that we wrote, to tell whether someone has edited it. */
  digest?: string;
  /** The commit with which the forge merged it. This repository may not have it yet. */
  mergedAs?: string;
}

/** The commit that a change must be brought onto, and the files in which the two conflict. */
interface Update {
  target: string;
  files: string[];
}

type ChangeEvent =
  | ({ type: 'change-opened' } & Opening)
  /**
   * Its own commits are those from `start` to `head`. A null head means that the branch is gone.
   * `clean` is for the same commits, which we put on another start with no conflict.
   */
  | { type: 'change-moved'; change: string; head: string | null; start: string | null; stat?: Stat; clean?: true }
  | { type: 'change-checked'; change: string; head: string; results: CheckResult[] }
  | ({ type: 'change-merged'; change: string } & Landing)
  | { type: 'change-published'; change: string; publication: Publication }
  /** It was moved off a change that has been merged or cancelled, onto another or onto its base. */
  | { type: 'change-restacked'; change: string; after?: string }
  | ({ type: 'change-conflicted'; change: string } & Update)
  /** A builder was given the target, with any conflict markers, for the revision that this note asked for. */
  | ({ type: 'change-updating'; change: string; note: string } & Update);

declare module '../../journal/event.ts' {
  interface JournalEvents {
    changeBranches: ChangeEvent;
  }
}

/** What the journal says of a change that has a branch. */
export interface ChangeRecord extends Opening {
  head: string | null;
  start: string | null;
  /** Every time that it was merged. A step after a merge step can add to it. */
  landings: Landing[];
  /** Null while it has commits that its base lacks. */
  merged: Landing | null;
  stat?: Stat;
  publication?: Publication;
  /** The latest result of each command, on the head that was checked last. */
  checked: { head: string; results: Map<string, CheckResult> } | null;
  /** Why it could not be moved along with the change below it. */
  conflict: Update | null;
  /** What a builder is bringing it onto, until that has been committed. */
  update: Update | null;
  /** The revision for which it was last updated. */
  updatedFor: string | null;
}

export class ChangeHistory {
  readonly records = new PagedMap<ChangeRecord>();
  /** The branches that are a change's own, and not a whole thread's. */
  readonly branches = new PagedSet();
  /** Why a backlog rolled a change back. Its steps may all have passed, as when a hook refuses its commit. */
  readonly rollBacks = new PagedMap<string>();

  apply(line: JournalLine): void {
    if (line.type === 'item-judged' && line.outcome !== 'passed' && !line.unpublished)
      this.rollBacks.set(line.ticket, line.reason?.split('\n')[0] ?? '');
    if (line.type === 'change-opened') {
      const { change, branch, base, after, adopted } = line;
      const blank = { head: null, start: null, merged: null, checked: null, conflict: null, update: null };
      this.records.set(change, { change, branch, base, after, adopted, ...blank, landings: [], updatedFor: null });
      if (!adopted) this.branches.add(branch);
    }
    const record = 'change' in line && typeof line.change === 'string' && this.records.get(line.change);
    if (!record) return;
    switch (line.type) {
      case 'change-moved':
        Object.assign(record, { head: line.head, start: line.start ?? record.start, conflict: null });
        if (line.head) record.stat = line.stat;
        if (record.update?.target === line.start) record.update = null;
        if (line.head && line.head !== line.start && line.head !== record.merged?.head) record.merged = null;
        break;
      case 'change-checked':
        if (record.checked?.head !== line.head) record.checked = { head: line.head, results: new Map() };
        for (const result of line.results) record.checked.results.set(result.name, result);
        break;
      case 'change-merged':
        record.merged = { commit: line.commit, from: line.from, head: line.head };
        record.landings.push(record.merged);
        break;
      case 'change-published':
        record.publication = line.publication;
        break;
      case 'change-restacked':
        record.after = line.after;
        break;
      case 'change-conflicted':
        record.conflict = { target: line.target, files: line.files };
        break;
      case 'change-updating':
        record.update = { target: line.target, files: line.files };
        record.updatedFor = line.note;
    }
  }
}
