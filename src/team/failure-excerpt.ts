import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { inert, truncate } from '../support/text.ts';

/** The line with which a test runner or a compiler begins to report one failure. */
const FAILURE = new RegExp(
  [
    /^\s*not ok\b(?!.*# (?:TODO|SKIP|todo|skip))/, // TAP
    /^\s*(?:FAIL|--- FAIL:|FAILED|FAIL:|ERROR:) /, // Vitest, Jest, Go, pytest, unittest
    /^\s*[✖✗✘×✕] /, // node:test, Vitest, Jest, AVA, Playwright
    /^\s*● (?!Console)/, // Jest
    /^\s*[1-9]\d* failing$|^Failures:$/, // Mocha, RSpec
    /^_{3,} .+ _{3,}$|^E {3}/, // pytest
    /^---- .+ stdout ----$|^error(?:\[E\d+\])?: |^thread '.*panicked at /, // Rust
    /^panic: |^\S+\.go:\d+:\d+: /, // Go
    /\berror TS\d+: |^\S+:\d+(?::\d+)?: (?:fatal )?error\b|^\s+\d+:\d+\s+error\s/, // tsc, gcc, mypy, ESLint
  ]
    .map(({ source }) => source)
    .join('|'),
);
/** Tests that pass print such lines too, so they count only if there is none of the above. */
const ERROR = /^\s*\w*(?:Error|Exception)\b[^:]{0,30}: |^Traceback \(|: (?:command )?not found$|\bFAIL(?:ED)?\b/;
/** A test that passed ends the report of the one before. */
const PASSED = /^\s*(?:ok \d|# Subtest: |[✔✓] |PASS |--- PASS|=== RUN)/;

const MAX_FAILURES = 5;
const FAILURE_SIZE = { lines: 20, characters: 1200 };
const LAST_LINES = { alone: 60, afterFailures: 15 };
const MAX_LINE_LENGTH = 200;

interface Passage {
  /** The number of its first line, from 1. */
  start: number;
  lines: string[];
}

/** What a failed command's log says went wrong, as Markdown: the first failures, wherever they are, and its end. */
export async function failureExcerpt(log: string): Promise<string> {
  const [failures, errors] = [new Finder(FAILURE), new Finder(ERROR)];
  const last: string[] = [];
  let count = 0;
  for await (const raw of createInterface({ input: createReadStream(log), crlfDelay: Number.POSITIVE_INFINITY })) {
    const line = plain(raw);
    count++;
    failures.read(line, count);
    errors.read(line, count);
    if (last.push(line) > LAST_LINES.alone) last.shift();
  }
  const found = failures.passages.length > 0 ? failures.passages : errors.passages;
  const tail = last.slice(-(found.length > 0 ? LAST_LINES.afterFailures : LAST_LINES.alone));
  const shownUpTo = Math.max(0, ...found.map(({ start, lines }) => start + lines.length - 1));
  const rest = indented(tail.slice(Math.max(0, shownUpTo - (count - tail.length))));
  return [
    ...found.map(({ start, lines }) => `Line ${start} of ${count}:\n\n${indented(lines)}`),
    ...(rest ? [`The end of its output:\n\n${rest}`] : []),
  ].join('\n\n');
}

/** Collects the first passages that begin with a pattern. */
class Finder {
  readonly passages: Passage[] = [];
  readonly #pattern: RegExp;
  #open: Passage | null = null;

  constructor(pattern: RegExp) {
    this.#pattern = pattern;
  }

  read(line: string, number: number): void {
    if (this.#open && (isFull(this.#open) || PASSED.test(line))) this.#open = null;
    if (!this.#open && this.passages.length < MAX_FAILURES && this.#pattern.test(line)) {
      this.#open = { start: number, lines: [] };
      this.passages.push(this.#open);
    }
    this.#open?.lines.push(line);
  }
}

function isFull({ lines }: Passage): boolean {
  return lines.length >= FAILURE_SIZE.lines || lines.join('\n').length >= FAILURE_SIZE.characters;
}

function plain(raw: string): string {
  // Colours may make up most of a line.
  const line = inert(stripVTControlCharacters(raw.slice(0, MAX_LINE_LENGTH * 10))).trimEnd();
  return truncate(line, MAX_LINE_LENGTH);
}

function indented(lines: string[]): string {
  return lines
    .join('\n')
    .replace(/^\n+|\n+$/g, '')
    .replace(/^(?=.)/gm, '    ');
}
