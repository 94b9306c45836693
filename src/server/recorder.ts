import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { History } from '../board/history.ts';
import { WorkingSet } from '../board/working-set.ts';
import type { Project } from '../config/project.ts';
import { FEATURES } from '../features/all.ts';
import type { JournalEvent, JournalLine } from '../journal/event.ts';
import { JournalWriter, stamp } from '../journal/journal.ts';
import { placeJournal } from '../journal/location.ts';
import { type JournalPosition, positionIn } from '../journal/position.ts';
import { messageOf } from '../support/errors.ts';
import { JOURNAL_FILE } from '../tickets/workspace.ts';
import { DeletionWait } from './deletion-wait.ts';

/** The history and its journal. While the disk takes nothing, events count at once and are written later. */
export class Recorder {
  readonly workingSet: WorkingSet;
  readonly history: History;
  /** The numbers of the lines that could not be read at the start. */
  readonly damaged: number[];
  readonly #writer: JournalWriter;
  readonly #workspace: Project['workspace'];
  /** How much of the journal the history is made of. */
  #folded: Omit<JournalPosition, 'fingerprint'>;
  #backlog: JournalLine[] = [];
  /** The key of the notice that says that the journal cannot be written. */
  #outage: string | null = null;

  constructor({ workspace, root }: Project) {
    const wait = new DeletionWait();
    // The link in the logs folder can wait, as long as the journal itself is there.
    const canWait = (): boolean => wait.isUnderWay(join(workspace.logs, JOURNAL_FILE)) && existsSync(workspace.journal);
    this.#writer = new JournalWriter(() => (canWait() ? workspace.journal : placeJournal(workspace)), root);
    this.#workspace = workspace;
    this.workingSet = new WorkingSet(workspace, FEATURES);
    this.history = this.workingSet.history;
    this.damaged = this.workingSet.journal.damaged;
    this.#folded = this.workingSet.journal.position;
  }

  /** Null unless the history is just what the journal says: lines may be owed, or someone else may have changed it. */
  position(): JournalPosition | null {
    const path = this.#workspace.journal;
    const isWhole = this.#backlog.length === 0 && statSync(path).size === this.#folded.bytes;
    return isWhole ? positionIn(path, this.#folded) : null;
  }

  record(events: JournalEvent[]): void {
    this.#remember(events);
    this.flush();
  }

  /** Records an event only if it reaches the disk, with all before it. */
  recordFirst(event: JournalEvent): boolean {
    const lines = stamp([event]);
    if (!this.#write(lines)) return false;
    for (const line of lines) this.history.apply(line);
    return true;
  }

  /** Writes what is still owed, and puts back a journal that has been deleted. */
  flush(): void {
    this.#write([]);
  }

  #remember(events: JournalEvent[]): void {
    for (const line of stamp(events)) {
      this.history.apply(line);
      this.#backlog.push(line);
    }
  }

  #append(lines: JournalLine[]): void {
    const added = this.#writer.append(lines);
    this.#folded = { bytes: this.#folded.bytes + added.bytes, lines: this.#folded.lines + added.lines };
  }

  #write(more: JournalLine[]): boolean {
    const lines = [...this.#backlog, ...more];
    try {
      if (lines.length > 0) this.#append(lines);
      else this.#writer.restore();
    } catch (error) {
      if (this.#outage) return false;
      this.#outage = `journal:${Date.now()}`;
      const text = `The journal cannot be written, so nothing is delivered until it can: ${messageOf(error)}`;
      this.#remember([{ type: 'notice', key: this.#outage, text }]);
      return false;
    }
    this.#backlog = [];
    if (this.#outage) this.#remember([{ type: 'dismissed', key: this.#outage }]);
    this.#outage = null;
    return true;
  }
}
