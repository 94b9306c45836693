import { diffArrays } from 'diff';

export interface DiffLine {
  sign: ' ' | '+' | '-';
  /** Its number in the old and the new file. On the side that lacks it, that of the line which comes next there. */
  old: number;
  new: number;
  text: string;
  /** The line that it replaces, or that replaces it. */
  counterpart?: DiffLine;
  /** It ends the file, with no line break. */
  unended?: boolean;
}

export interface Hunk {
  /** The function or section that it is in, as git guesses. */
  heading: string;
  lines: DiffLine[];
}

/** From one index of a text up to another. */
export type Range = [from: number, to: number];

const HUNK_START = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;
const WORDS = /[\p{L}\p{N}_]+|\s+|\S/gu;
/** Lines that differ by more words than this are not compared further. */
const MOST_EDITS = 40;
/** With less of their text in common, two lines are different lines, and marks would be noise. */
const LEAST_IN_COMMON = 0.4;

export function parseHunks(text: string): Hunk[] {
  const hunks: Hunk[] = [];
  let [oldNumber, newNumber] = [0, 0];
  for (const line of text.split('\n')) {
    const sign = line.charAt(0);
    const lines = hunks.at(-1)?.lines;
    if (sign === ' ' || sign === '+' || sign === '-') {
      lines?.push({ sign, old: oldNumber, new: newNumber, text: line.slice(1) });
      if (sign !== '+') oldNumber++;
      if (sign !== '-') newNumber++;
    } else if (sign === '\\') {
      const last = lines?.at(-1);
      if (last) last.unended = true;
    } else if (sign === '@') {
      const [, oldStart, oldLength, newStart, newLength, heading = ''] = HUNK_START.exec(line) ?? [];
      // An empty side is numbered by the line before it.
      oldNumber = Number(oldStart) + Number(oldLength === '0');
      newNumber = Number(newStart) + Number(newLength === '0');
      hunks.push({ heading, lines: [] });
    }
  }
  for (const { lines } of hunks) pairUp(lines);
  return hunks;
}

/** Pairs each run of removed lines, in order, with the added lines that follow it. */
function pairUp(lines: DiffLine[]): void {
  let removed: DiffLine[] = [];
  let paired = 0;
  lines.forEach((line, index) => {
    if (line.sign !== '+' && lines[index - 1]?.sign !== '-') [removed, paired] = [[], 0];
    if (line.sign === '-') removed.push(line);
    const before = line.sign === '+' && removed[paired++];
    if (before) [before.counterpart, line.counterpart] = [line, before];
  });
}

/** The parts of a line that its counterpart lacks. */
export function changedWords({ sign, text, counterpart }: DiffLine): Range[] {
  if (!counterpart) return [];
  const [own, other] = [text.match(WORDS) ?? [], counterpart.text.match(WORDS) ?? []];
  const [before, after] = sign === '-' ? [own, other] : [other, own];
  const ranges: Range[] = [];
  let [at, common] = [0, 0];
  for (const { value, added, removed } of diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? []) {
    if (sign === '-' ? added : removed) continue;
    const part = value.join('');
    const last = ranges.at(-1);
    if (!added && !removed) common += part.trim().length;
    else if (last && text.slice(last[1], at).trim() === '') last[1] = at + part.length;
    else ranges.push([at, at + part.length]);
    at += part.length;
  }
  const shorter = Math.min(text.trim().length, counterpart.text.trim().length);
  return common >= LEAST_IN_COMMON * shorter ? ranges : [];
}
