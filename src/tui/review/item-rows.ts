import { labelOf } from '../../api/review.ts';
import { inert, oneLine, plural } from '../../support/text.ts';
import type { Row } from '../../terminal/cells.ts';
import { rowOf } from '../screen/region.ts';
import { spread, style, wrap } from '../styled-text.ts';
import { codeRows } from './code-line.ts';
import { bodyOf, type CommentItem, type FileItem, type GapItem, type Item } from './outline.ts';
import type { Session } from './session.ts';
import type { Theme } from './theme.ts';

export interface Room {
  width: number;
  height: number;
  theme: Theme;
}

const BOTH_NUMBERS_FROM = 100;

/** One item as rows of cells. `marked` is for the cursor and for a range. */
export function itemRows(session: Session, item: Item, marked: boolean, { width, height, theme }: Room): Row[] {
  const edge = marked ? style.cyan('▌') : ' ';
  switch (item.kind) {
    case 'text':
      return [rowOf(edge + item.text)];
    case 'file':
      return [rowOf(edge + fileHeading(session, item, width - 1))];
    case 'gap':
      return [rowOf(edge + spread(gapText(item, marked), '', width - 1))];
    case 'comment':
      return commentLines(item, width - 1, height).map((line) => rowOf(edge + line));
    case 'line': {
      const last = bodyOf(item.file).at(-1) ?? item;
      const digits = Math.max(3, String(Math.max(last.old, last.new)).length);
      const bothNumbers = width >= BOTH_NUMBERS_FROM;
      const most = Math.max(1, height - 4);
      return codeRows(item, { theme, width, height: most, digits, bothNumbers, marked, search: session.search });
    }
  }
}

export function counts({ added, removed }: { added: number; removed: number }): string {
  return [added > 0 && style.green(`+${added}`), removed > 0 && style.red(`−${removed}`)].filter(Boolean).join(' ');
}

function fileHeading(session: Session, file: FileItem, width: number): string {
  const { path, oldPath, status, folded, mode, oldMode } = file.diff;
  const name = oneLine(status === 'renamed' ? `${oldPath} → ${path}` : path);
  const changedMode = mode !== oldMode && status !== 'deleted' && (status !== 'added' || mode !== '100644');
  const facts = [status === 'added' && 'new', folded, changedMode && (MODES[mode] ?? mode)].filter(Boolean);
  const right = [style.yellow(facts.join(', ')), session.isSeen(file) && style.green('✓ seen'), counts(file.diff)];
  const tail = ` ${right.filter(Boolean).join('  ')} `;
  return style.underline(spread(style.bold(`${file.folded ? '▸' : '▾'} ${name}`), tail, width, 'start'));
}

const MODES: Record<string, string> = {
  100644: 'plain file',
  100755: 'executable',
  120000: 'link',
  160000: 'submodule',
};

function gapText({ count, heading }: GapItem, marked: boolean): string {
  const size = count === null ? 'the rest' : plural(count, 'line');
  return style.cyan.dim(`   ⋯ ${size}${marked ? ' (Enter shows more)' : ''}  ${oneLine(heading)}`);
}

function commentLines({ comment }: CommentItem, width: number, height: number): string[] {
  const bar = `    ${style.yellow('┃')} `;
  const room = width - 6;
  const text = wrap(inert(comment.text.slice(0, room * height)), room, { keepIndent: true });
  const most = Math.max(1, height - 5);
  const lines = text.length > most ? [...text.slice(0, most), style.dim('…')] : text;
  return [spread(style.yellow.dim(oneLine(labelOf(comment))), '', room, 'start'), ...lines].map((line) => bar + line);
}
