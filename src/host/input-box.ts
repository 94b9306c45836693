import type { InputBox } from '../agents/profile.ts';

/** Enough for any prompt of ours. Claude Code takes a much longer burst for a paste, and drops the keys in it. */
const ROW_KEYS_AT_ONCE = 48;

/** Whether a box holds this text and nothing else. Agents wrap lines as they like, so white space does not count. */
export function holdsExactly(box: InputBox | null, text: string): boolean {
  const shown = squeeze(box?.text ?? '');
  return shown !== '' && (box?.scrolled ? squeeze(text).endsWith(shown) : squeeze(text) === shown);
}

/** How many copies of our prompt a box holds, or 0 if any of it is someone else's. A slow agent may get two. */
export function copiesIn(box: InputBox | null, prompt: string): number {
  const copies = Math.ceil(squeeze(box?.text ?? '').length / Math.max(1, squeeze(prompt).length));
  return holdsExactly(box, prompt.repeat(copies)) ? copies : 0;
}

/** Whether our prompt is still in the box, alone or among other text. */
export function mentions(box: InputBox | null, prompt: string): boolean {
  return holdsExactly(box, prompt) || squeeze(box?.text ?? '').includes(squeeze(prompt));
}

/** The keys that take copies of a prompt out of a box that holds nothing else. `rowKeys` erase a row of it. */
export function erasure(prompt: string, copies: number, rowKeys?: string): string {
  if (!rowKeys || copies === 0) return '\x7f'.repeat(copies * prompt.length);
  return rowKeys.repeat(Math.ceil(ROW_KEYS_AT_ONCE / rowKeys.length));
}

function squeeze(text: string): string {
  return text.replace(/\s/g, '');
}
