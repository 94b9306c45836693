import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

export { default as style } from 'chalk';

/** Breaks styled text into lines, each with its own styles opened and closed. */
export function wrap(text: string, width: number, options: { keepIndent?: boolean } = {}): string[] {
  return wrapAnsi(text.replaceAll('\t', '    '), Math.max(1, width), { hard: true, trim: !options.keepIndent }).split(
    '\n',
  );
}

/** One line with `right` against its edge. `left` is cut to make room: a path best at its start. */
export function spread(left: string, right: string, width: number, position: 'start' | 'end' = 'end'): string {
  const room = width - stringWidth(right);
  const shown = cliTruncate(left, Math.max(1, right ? room - 1 : room), { position });
  return shown + ' '.repeat(Math.max(0, room - stringWidth(shown))) + right;
}
