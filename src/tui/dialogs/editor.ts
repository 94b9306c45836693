import { inert } from '../../support/text.ts';
import type { Key } from '../input/keys.ts';

/** Text being typed, split at the cursor. */
export interface Edit {
  before: string;
  after: string;
}

const NEWLINE_KEYS = ['C-j', 'M-Enter', 'S-Enter'];
/** Splits text into what a person sees as characters. */
const characters = new Intl.Segmenter();
/** In UTF-16 units, with room for a row of flags, which can only be paired from its start. */
const LONGEST_CHARACTER = 256;

/** The usual line-editing keys. */
export function applyKey({ before, after }: Edit, { name, text }: Key, multiline: boolean): Edit {
  const tail = before.slice(-LONGEST_CHARACTER);
  const last = characters.segment(tail).containing(tail.length - 1)?.segment ?? '';
  const next = firstChar(after);
  const shorter = before.slice(0, before.length - last.length);
  const lineStart = before.lastIndexOf('\n') + 1;
  const lineEnd = `${after}\n`.indexOf('\n');
  switch (name) {
    case 'Backspace':
      return { before: shorter, after };
    case 'Delete':
      return { before, after: after.slice(next.length) };
    case 'Left':
      return { before: shorter, after: last + after };
    case 'Right':
      return { before: before + next, after: after.slice(next.length) };
    case 'Home':
    case 'C-a':
      return { before: before.slice(0, lineStart), after: before.slice(lineStart) + after };
    case 'End':
    case 'C-e':
      return { before: before + after.slice(0, lineEnd), after: after.slice(lineEnd) };
    case 'C-u':
      return { before: before.slice(0, lineStart), after };
    case 'C-w':
      return { before: before.trimEnd().replace(/(?<!\S)\S+$/, ''), after };
    default: {
      const typed = NEWLINE_KEYS.includes(name) ? '\n' : inert(text);
      return { before: before + (multiline ? typed : typed.replaceAll('\n', ' ')), after };
    }
  }
}

export function firstChar(text: string): string {
  return characters.segment(text.slice(0, LONGEST_CHARACTER)).containing(0)?.segment ?? '';
}
