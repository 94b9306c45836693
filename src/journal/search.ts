import type { JournalLine } from './event.ts';
import { continuesFrom, type JournalPosition, readJournalFrom } from './position.ts';

const MOST_KEPT = 50;

/** Finds the journal's lines that name any of some tickets. Asked for the same again, it reads only the lines that are new. */
export class JournalSearch {
  readonly #results = new Map<string, { position: JournalPosition; lines: JournalLine[] }>();

  linesNaming(path: string, ids: string[]): JournalLine[] {
    const key = JSON.stringify([path, ids.toSorted()]);
    const last = this.#results.get(key);
    const goesOn = last && continuesFrom(path, last.position);
    const lines = goesOn ? [...last.lines] : [];
    const pattern = new RegExp(ids.map((id) => JSON.stringify(id).replace(/[^\w-]/g, '\\$&')).join('|'));
    const { position } = readJournalFrom(path, goesOn ? last.position : undefined, (line) => lines.push(line), pattern);
    if (!last && this.#results.size >= MOST_KEPT) this.#results.clear();
    this.#results.set(key, { position, lines });
    return lines;
  }
}
