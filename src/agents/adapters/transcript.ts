import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from '../../support/errors.ts';
import type { Usage } from '../profile.ts';

/** What we take from one file of an agent's records. */
export interface Transcript {
  file: string;
  /** The agent's own name for it, once there is something in it to resume. */
  session: string | null;
  /** The conversation of ours that it is marked with. */
  conversation: string | null;
  /** The tokens of each answer, by its id, since agents write one answer several times. */
  answers: Map<string, Usage>;
  modified: number;
}

interface Progress {
  inode: number;
  offset: number;
  transcript: Transcript;
}

const NEWLINE = 0x0a;

/** Reads files of JSON lines. They grow to many megabytes and are polled often, so each line is read once. */
export class TranscriptReader<Line> {
  readonly #fold: (transcript: Transcript, line: Line) => void;
  readonly #progress = new Map<string, Progress>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(fold: (transcript: Transcript, line: Line) => void) {
    this.#fold = fold;
  }

  /** Those of the files that exist and have changed since `since`, oldest first. */
  read(files: string[], since = 0): Promise<Transcript[]> {
    const reading = this.#queue.then(async () => {
      const found = await Promise.all(files.map((file) => this.#catchUp(file, since).catch(ifMissing(null))));
      return found.filter((transcript) => transcript !== null).sort((a, b) => a.modified - b.modified);
    });
    this.#queue = reading.catch(() => {});
    return reading;
  }

  async #catchUp(file: string, since: number): Promise<Transcript | null> {
    const { ino, size, mtimeMs } = await stat(file);
    if (mtimeMs < since) return null;
    let progress = this.#progress.get(file);
    if (progress?.inode !== ino || progress.offset > size) {
      const transcript = { file, session: null, conversation: null, answers: new Map(), modified: 0 };
      progress = { inode: ino, offset: 0, transcript };
      this.#progress.set(file, progress);
    }
    progress.transcript.modified = mtimeMs;
    if (progress.offset === size) return progress.transcript;

    // A last line that is still being written waits for its newline.
    let pending: Buffer[] = [];
    for await (const chunk of createReadStream(file, { start: progress.offset }) as AsyncIterable<Buffer>) {
      const end = chunk.lastIndexOf(NEWLINE) + 1;
      if (end > 0) {
        const whole = Buffer.concat([...pending, chunk.subarray(0, end)]);
        for (const line of whole.toString().split('\n')) this.#take(progress.transcript, line);
        progress.offset += whole.length;
        pending = [];
      }
      pending.push(chunk.subarray(end));
    }
    return progress.transcript;
  }

  #take(transcript: Transcript, line: string): void {
    try {
      if (line) this.#fold(transcript, JSON.parse(line));
    } catch {
      // The format is the agent's. A line that is cut short, or of a shape that we do not know, is skipped.
    }
  }
}

/** The sum of all answers, or null if none is on record. */
export function totalUsage(transcripts: Transcript[]): Usage | null {
  const answers = [...new Map(transcripts.flatMap(({ answers }) => [...answers])).values()];
  const sum = (key: keyof Usage): number => answers.reduce((total, usage) => total + (usage[key] || 0), 0);
  if (answers.length === 0) return null;
  return { input: sum('input'), cached: sum('cached'), output: sum('output'), cost: sum('cost') || null };
}

export async function transcriptsBelow(folder: string): Promise<string[]> {
  const names = await readdir(folder, { recursive: true }).catch(ifMissing([]));
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
}

export function ifMissing<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return fallback;
    throw error;
  };
}
