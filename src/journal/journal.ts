import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
} from 'node:fs';
import { UserError } from '../support/errors.ts';
import { createWhole } from '../support/files.ts';
import { JOURNAL_VERSION, type JournalEvent, type JournalLine } from './event.ts';

export interface JournalContents {
  lines: JournalLine[];
  /** The numbers of the lines that could not be read, such as one torn by a crash. */
  damaged: number[];
}

export function readJournal(path: string): JournalContents {
  return parseJournal(existsSync(path) ? readFileSync(path, 'utf8') : '');
}

export function parseJournal(text: string): JournalContents {
  const contents: JournalContents = { lines: [], damaged: [] };
  text.split('\n').forEach((source, index) => {
    if (source.trim() === '') return;
    const line = parseLine(source);
    if (!line) contents.damaged.push(index + 1);
    else if (line.v <= JOURNAL_VERSION) contents.lines.push(line);
    else throw new UserError(`The journal has format ${line.v}, from a newer agentteam. Upgrade agentteam to open it.`);
  });
  return contents;
}

export function stamp(events: JournalEvent[]): JournalLine[] {
  const at = new Date().toISOString();
  return events.map((event) => ({ v: JOURNAL_VERSION, at, ...event }));
}

/** One process writes at a time, by the server's lock. It keeps the file open, and so outlives its deletion. */
export class JournalWriter {
  readonly #locate: () => string;
  readonly #project: string | undefined;
  #descriptor: number;

  /** `locate` says where the journal belongs now. Nothing is put back once the folder `project` has gone. */
  constructor(locate: () => string, project?: string) {
    this.#locate = locate;
    this.#project = project;
    this.#descriptor = openSync(locate(), 'a+');
  }

  /** Returns by how much the file has grown, once the lines are on disk. If it throws, none of them is. */
  append(lines: JournalEvent[]): { bytes: number; lines: number } {
    this.restore();
    const { size } = fstatSync(this.#descriptor);
    const torn = size > 0 && this.#read(size - 1, 1) !== '\n';
    const text = [...(torn ? [''] : []), ...stamp(lines).map((line) => JSON.stringify(line))];
    const bytes = Buffer.from(`${text.join('\n')}\n`);
    try {
      appendFileSync(this.#descriptor, bytes);
      fsyncSync(this.#descriptor);
      return { bytes: bytes.length, lines: text.length };
    } catch (error) {
      if (fstatSync(this.#descriptor).size > size) ftruncateSync(this.#descriptor, size);
      throw error;
    }
  }

  /** Puts the journal back if it has been deleted, and follows it if it has been replaced. */
  restore(): void {
    if (this.#project && !existsSync(this.#project)) return;
    const open = fstatSync(this.#descriptor);
    const path = this.#locate();
    if (!existsSync(path)) createWhole(path, this.#read(0, open.size));
    if (statSync(path).ino === open.ino) return;
    const descriptor = openSync(path, 'a+');
    closeSync(this.#descriptor);
    this.#descriptor = descriptor;
  }

  #read(position: number, length: number): string {
    const bytes = Buffer.alloc(length);
    readSync(this.#descriptor, bytes, 0, length, position);
    return bytes.toString();
  }
}

function parseLine(source: string): JournalLine | null {
  try {
    const line = JSON.parse(source);
    return typeof line.v === 'number' && typeof line.type === 'string' && typeof line.at === 'string' ? line : null;
  } catch {
    return null;
  }
}
