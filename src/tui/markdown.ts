import type { List, Nodes, Table } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import stringWidth from 'string-width';
import { columns } from '../support/columns.ts';
import { inert } from '../support/text.ts';
import { withinTime } from '../support/time-limit.ts';
import { style, wrap } from './styled-text.ts';

/** Past these, text is shown as it was written. Some Markdown takes the square of its length to parse. */
const LIMITS = { characters: 150_000, milliseconds: 1500 };
const DEEP_NESTING = /(?:[>*+-] ?){40}>|(?:[*+-] ){40}[^\s*+-]|(?:\d{1,9}[.)] ){40}|\[{40}|^ {200}\S/m;

/** Markdown as styled lines no wider than `width`. The source's own control characters are shown, not obeyed. */
export function renderMarkdown(source: string, width: number): string[] {
  const text = inert(source);
  if (text.length > LIMITS.characters || DEEP_NESTING.test(text)) return asWritten(text, width);
  const render = (): string[] =>
    block(fromMarkdown(text, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }), width);
  return withinTime(LIMITS.milliseconds, render) ?? asWritten(text, width);
}

/** Measuring a megabyte takes seconds, so anything but ASCII is allowed two columns. */
function asWritten(text: string, width: number): string[] {
  const lines = [style.dim('Shown as written.'.slice(0, width))];
  for (const whole of text.replaceAll('\t', '    ').split('\n')) {
    let [line, used] = ['', 0];
    for (const character of whole) {
      const cells = character < '\x7f' ? 1 : 2;
      if (line && used + cells > width) {
        lines.push(line);
        [line, used] = ['', 0];
      }
      line += character;
      used += cells;
    }
    lines.push(line);
  }
  return lines;
}

function block(node: Nodes, width: number): string[] {
  switch (node.type) {
    case 'root':
      return stack(node.children, width, true);
    case 'heading':
      return wrap((node.depth === 1 ? style.bold.cyan : style.bold)(inline(node)), width);
    case 'code':
      return wrap(style.yellow(node.value), width - 2, { keepIndent: true }).map((line) => `  ${line}`);
    case 'blockquote':
      return stack(node.children, width - 2, true).map((line) => `${style.dim('│')} ${line}`);
    case 'list':
      return list(node, width);
    case 'table':
      return table(node, width);
    case 'thematicBreak':
      return [style.dim('─'.repeat(Math.max(1, width)))];
    default:
      return wrap(inline(node), width);
  }
}

function stack(nodes: Nodes[], width: number, spaced: boolean): string[] {
  return nodes.flatMap((node, index) => [...(spaced && index > 0 ? [''] : []), ...block(node, width)]);
}

function list({ children, ordered, start }: List, width: number): string[] {
  return children.flatMap((item, index) => {
    const box = typeof item.checked === 'boolean' ? `[${item.checked ? 'x' : ' '}] ` : null;
    const marker = box ?? (ordered ? `${(start ?? 1) + index}. ` : '• ');
    const indent = ' '.repeat(stringWidth(marker));
    return stack(item.children, width - indent.length, false).map((line, row) => (row === 0 ? marker : indent) + line);
  });
}

function table({ children }: Table, width: number): string[] {
  const rows = children.map((row, index) =>
    row.children.map((cell) => (index === 0 ? style.bold(inline(cell)) : inline(cell))),
  );
  return wrap(columns(rows, stringWidth), width, { keepIndent: true });
}

function inline(node: Nodes): string {
  const text = 'children' in node ? node.children.map(inline).join('') : 'value' in node ? inert(node.value) : '';
  switch (node.type) {
    case 'strong':
      return style.bold(text);
    case 'emphasis':
      return style.italic(text);
    case 'delete':
      return style.strikethrough(text);
    case 'inlineCode':
      return style.yellow(text);
    case 'link':
      return style.underline(text) + (text === node.url ? '' : style.dim(` (${inert(node.url)})`));
    case 'image':
      return style.dim(`[image: ${inert(node.alt || node.url)}]`);
    case 'definition':
      return style.dim(inert(`[${node.label}]: ${node.url}`));
    case 'break':
      return '\n';
    default:
      return text;
  }
}
