import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import type { JournalLine } from './event.ts';
import { parseJournal } from './journal.ts';

/** A journal of a year is too large to be held whole. */
const CHUNK_BYTES = 256 * 1024;
/** Lines have their times, so this much of the end tells one journal from another. */
const FINGERPRINT_BYTES = 4096;

/** The end of a whole line of a journal. */
export interface JournalPosition {
  bytes: number;
  lines: number;
  fingerprint: string;
}

export function positionIn(path: string, { bytes, lines }: Omit<JournalPosition, 'fingerprint'>): JournalPosition {
  const end = bytesOf(path, Math.max(0, bytes - FINGERPRINT_BYTES), Math.min(bytes, FINGERPRINT_BYTES));
  return { bytes, lines, fingerprint: createHash('sha1').update(end).digest('hex') };
}

/** Whether this is the journal in which a position was taken, with or without more lines. */
export function continuesFrom(path: string, position: JournalPosition): boolean {
  return positionIn(path, position).fingerprint === position.fingerprint;
}

/**
 * Passes each line after `start` to `apply`. `damaged` are the numbers of those that could not be read. With `only`,
 * lines whose text does not match are not even parsed.
 */
export function readJournalFrom(
  path: string,
  start: JournalPosition | undefined,
  apply: (line: JournalLine) => void,
  only?: RegExp,
): { position: JournalPosition; damaged: number[] } {
  let { bytes = 0, lines = 0 } = start ?? {};
  const damaged: number[] = [];
  for (let length = CHUNK_BYTES, atEnd = false; !atEnd; ) {
    const chunk = bytesOf(path, bytes, length);
    atEnd = chunk.length < length;
    const whole = atEnd ? chunk : chunk.subarray(0, chunk.lastIndexOf('\n') + 1);
    length = whole.length > 0 ? CHUNK_BYTES : length * 2;
    const text = whole.toString();
    const sources = text.split('\n');
    const contents = parseJournal(only ? sources.map((it) => (only.test(it) ? it : '')).join('\n') : text);
    for (const line of contents.lines) apply(line);
    for (const number of contents.damaged) damaged.push(lines + number);
    bytes += whole.length;
    lines += sources.length - 1;
  }
  return { position: positionIn(path, { bytes, lines }), damaged };
}

function bytesOf(path: string, offset: number, length: number): Buffer {
  if (!existsSync(path)) return Buffer.alloc(0);
  const descriptor = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
  } finally {
    closeSync(descriptor);
  }
}
