import type { TicketDiff } from '../features/changes/index.ts';
import { inert, oneLine, plural } from '../support/text.ts';
import { style, wrap } from './styled-text.ts';

/** Laying out more than this would hold up the keyboard. */
const MAX = { lines: 10_000, lineLength: 2000, characters: 500_000 };

/** A diff's notes, files and patch, as lines for the pager. */
export function renderDiff({ files, patch, notes }: TicketDiff, width: number): string[] {
  if (files.length === 0) return [style.dim('No file has changed.')];
  const summary = [...notes, `${plural(files.length, 'file')} changed`];
  return [...summary.flatMap((line) => wrap(style.dim(oneLine(line)), width)), ...diffLines(patch, width)];
}

/** A patch in colour. Its text is untrusted, and comes out inert. */
function diffLines(patch: string, width: number): string[] {
  const all = inert(patch).replace(/\n$/, '').split('\n');
  const lines: string[] = [];
  let inHunk = false;
  let characters = 0;
  for (const [index, whole] of all.entries()) {
    if (index === MAX.lines || characters > MAX.characters) {
      return [...lines, ...wrap(style.yellow(`${all.length - index} more lines: agentteam diff has them.`), width)];
    }
    const line = whole.length > MAX.lineLength ? `${whole.slice(0, MAX.lineLength)}…` : whole;
    characters += line.length;
    // Only between files does a line of dashes name one. Within a hunk it is a removed line.
    inHunk = line.startsWith('@@') || (inHunk && !line.startsWith('diff --git '));
    if (line.startsWith('diff --git ')) lines.push('', ...fold(fileName(line), width).map((part) => style.bold(part)));
    else if (inHunk) lines.push(...fold(line, width).map((part) => (HUNK_STYLES[line.charAt(0)] ?? String)(part)));
    else if (!/^(?:index|---|\+\+\+) /.test(line)) lines.push(...fold(line, width).map((part) => style.dim(part)));
  }
  return lines;
}

const HUNK_STYLES: Record<string, (text: string) => string> = {
  '+': style.green,
  '-': style.red,
  '@': style.cyan,
  '\\': style.dim,
};

function fileName(header: string): string {
  const names = header.slice('diff --git '.length);
  return /^a\/(.*) b\/\1$/.exec(names)?.[1] ?? names.replace(/^a\/(.*) b\//, '$1 → ');
}

function fold(line: string, width: number): string[] {
  const text = line.replaceAll('\t', '    ');
  const widest = /^[ -~]*$/.test(text) ? text.length : 2 * text.length;
  return widest <= width ? [text] : wrap(text, width, { keepIndent: true });
}
