import type { Records } from '../board/records.ts';
import { WorkingSet } from '../board/working-set.ts';
import { type Project, roleIds } from '../config/project.ts';
import { FEATURES } from '../features/all.ts';
import { continuesFrom, type JournalPosition, readJournalFrom } from '../journal/position.ts';

/** Only the server puts finished threads aside. Starting again from its index lets go of them here too. */
const RENEW_MS = 10 * 60_000;

/** Reads the tickets and the journal again and again, at the cost of what has changed. */
export class RecordReader {
  #open: { set: WorkingSet; position: JournalPosition; journal: string; since: number } | null = null;

  read(project: Project): Records {
    const { workspace } = project;
    const { journal } = workspace;
    let open = this.#open;
    if (open?.journal !== journal || Date.now() - open.since > RENEW_MS || !continuesFrom(journal, open.position)) {
      const set = new WorkingSet(workspace, FEATURES);
      open = { set, position: set.journal.position, journal, since: Date.now() };
    }
    const { set } = open;
    // If this fails, some of the lines may have been applied, so the next read starts afresh.
    this.#open = null;
    const { position } = readJournalFrom(journal, open.position, (line) => set.history.apply(line));
    const records = set.read(roleIds(project));
    this.#open = { ...open, position };
    return records;
  }
}
