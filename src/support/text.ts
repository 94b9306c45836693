import { readFileSync } from 'node:fs';
import { distance } from 'fastest-levenshtein';
import { hasCode, messageOf, UserError } from './errors.ts';

/** C0 and C1 controls but tab and newline, and the marks that reorder text around them. */
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** A file of the person's, such as a config or a prompt, with plain line ends. A misread one is worse than none. */
export function readText(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path)).replace(/\r\n?/g, '\n');
  } catch (error) {
    if (hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA'))
      throw new UserError(`${path} is not UTF-8. Save it as UTF-8.`);
    throw new UserError(`${path} cannot be read: ${messageOf(error)}`);
  }
}

/** Makes text safe to print: a control character becomes its visible picture. */
export function inert(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(CONTROLS, (control) => {
    const code = control.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd';
  });
}

export function oneLine(text: string): string {
  return inert(text.replace(/\s+/g, ' ').trim());
}

/** The first `most` characters, and an ellipsis if there were more. It never splits a surrogate pair. */
export function truncate(text: string, most: number): string {
  // A character has at most two UTF-16 units, so the rest of a long text need not be read.
  const characters = [...text.slice(0, 2 * most + 1)];
  return characters.length > most ? `${characters.slice(0, most).join('')}…` : text;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The candidate that a misspelt word most likely meant, if any is near enough. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const reach = Math.max(2, word.length / 3);
  return candidates
    .map((candidate) => ({ candidate, steps: distance(word.toLowerCase(), candidate.toLowerCase()) }))
    .filter(({ steps }) => steps <= reach)
    .sort((a, b) => a.steps - b.steps)[0]?.candidate;
}

/** A sentence that offers the likely word, or else lists the choices. */
export function suggest(word: string, candidates: readonly string[]): string {
  const likely = nearest(word, candidates);
  return likely ? `Did you mean ${likely}?` : `Use one of: ${candidates.join(', ')}.`;
}
