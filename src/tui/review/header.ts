import type { Passage, Review } from '../../api/review.ts';
import { oneLine } from '../../support/text.ts';
import { renderMarkdown } from '../markdown.ts';
import { style, wrap } from '../styled-text.ts';

/** Enough for the lines that are shown before `i`, and quick to parse. */
const START_CHARACTERS = 3000;

/** What stands above the first file. Each passage has at most `most` lines, unless it must be read whole. */
export function headerLines({ checks, passages, notes, files }: Review, width: number, most: number): string[] {
  const results = checks.map(({ name, passed }) =>
    passed === null
      ? style.dim(`○ ${oneLine(name)} has not run`)
      : `${passed ? style.green('✓') : style.red('✗')} ${oneLine(name)}`,
  );
  const limit = files.length === 0 ? Number.POSITIVE_INFINITY : most;
  const shown = passages.filter((passage) => passage.shown !== 'more' || limit === Number.POSITIVE_INFINITY);
  const parts = shown.map((passage) => passageLines(passage, width, limit));
  const more = shown.length < passages.length || parts.some(({ cut }) => cut);
  const unchecked = files.length > 0 ? [style.yellow('Unchecked: no check runs on this work.')] : [];
  return [
    ...(results.length > 0 ? wrap(results.join('   '), width) : unchecked),
    ...notes.flatMap((note) => wrap(style.yellow(oneLine(note)), width)),
    ...parts.flatMap(({ lines }) => lines),
    ...(more ? [style.dim('… i shows the rest')] : []),
    ...(files.length === 0 && notes.length === 0 ? ['', style.dim('No file has changed.')] : ['']),
  ];
}

function passageLines({ label, text, shown }: Passage, width: number, most: number): { lines: string[]; cut: boolean } {
  const whole = shown === 'whole' || most === Number.POSITIVE_INFINITY;
  const all = renderMarkdown(whole ? text : text.slice(0, START_CHARACTERS), width - 2);
  const dense = all.filter((line) => line.trim() !== '');
  const lines = whole ? all : dense.slice(0, most);
  return {
    lines: [style.bold(oneLine(label)), ...lines.map((line) => `  ${line}`)],
    cut: !whole && dense.length > most,
  };
}
