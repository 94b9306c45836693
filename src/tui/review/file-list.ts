import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { oneLine } from '../../support/text.ts';
import { spread, style } from '../styled-text.ts';
import { counts } from './item-rows.ts';
import type { FileItem } from './outline.ts';
import type { Session } from './session.ts';

const LETTERS = { added: style.green('A'), deleted: style.red('D'), modified: ' ', renamed: style.yellow('R') };

/** The files under their folders, around the one that the cursor is in. Each line is exactly `width` wide. */
export function fileList(session: Session, width: number, height: number): { text: string; file?: FileItem }[] {
  const entries: (FileItem | string)[] = [];
  let folder = '.';
  for (const file of session.files) {
    const own = posix.dirname(file.diff.path);
    if (own !== folder) entries.push(own);
    folder = own;
    entries.push(file);
  }
  const current = session.item?.file;
  const middle = (current ? entries.indexOf(current) : 0) - (height >> 1);
  const top = Math.max(0, Math.min(middle, entries.length - height));
  return entries.slice(top, top + height).map((entry) => {
    if (typeof entry === 'string') return { text: spread(style.dim(oneLine(`${entry}/`)), '', width, 'start') };
    const { path, status } = entry.diff;
    const seen = session.isSeen(entry);
    const comments = session.written.filter((comment) => comment.path === path).length;
    const name = oneLine(posix.basename(path));
    const left = `${seen ? style.green('✓') : LETTERS[status]} ${seen ? style.dim(name) : name}`;
    const line = spread(left, `${comments > 0 ? style.yellow(`${comments}● `) : ''}${counts(entry.diff)} `, width);
    return { text: entry === current ? style.inverse(stripVTControlCharacters(line)) : line, file: entry };
  });
}
