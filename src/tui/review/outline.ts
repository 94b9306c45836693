// A review as a list of the things that the cursor can be on.
import { anchorOf, type Comment, type ReviewFile, type Source } from '../../api/review.ts';
import { type DiffLine, parseHunks } from '../../git/hunks.ts';

/** A line of the request, a report or the checks, styled. */
export interface TextItem {
  kind: 'text';
  text: string;
  file?: undefined;
}

/** A file's heading. It also has what we know of the file, and how the person has left it. */
export interface FileItem {
  kind: 'file';
  file: FileItem;
  diff: ReviewFile;
  folded: boolean;
  /** Parsed when it is first needed. */
  body?: (LineItem | GapItem)[];
  /** Fetched when it first comes into view. */
  sources?: Promise<unknown>;
  oldSource?: Source;
  source?: Source;
}

export interface LineItem extends DiffLine {
  kind: 'line';
  file: FileItem;
}

/** Unchanged lines that are left out. */
export interface GapItem {
  kind: 'gap';
  file: FileItem;
  /** The numbers of its first line. */
  old: number;
  new: number;
  /** Null at the end of a file whose length we have yet to learn. */
  count: number | null;
  heading: string;
}

export interface CommentItem {
  kind: 'comment';
  file?: FileItem;
  comment: Comment;
}

export type Item = TextItem | FileItem | LineItem | GapItem | CommentItem;

/** The unchanged lines that git puts on each side of a change. A last hunk with fewer ends its file. */
const GIT_CONTEXT = 3;

export function fileItem(diff: ReviewFile, folded: boolean): FileItem {
  const item = { kind: 'file', diff, folded } as FileItem;
  item.file = item;
  return item;
}

export function outlineOf(top: TextItem[], files: FileItem[], comments: CommentItem[]): Item[] {
  const byPath = new Map(files.map((file) => [file.diff.path, file]));
  const below = new Map<Item | undefined, CommentItem[]>();
  for (const item of comments) {
    const file = byPath.get(item.comment.path ?? '');
    const line = file && !file.folded ? anchorOf(item.comment, linesOf(file)) : undefined;
    item.file = file;
    below.set(line ?? file, [...(below.get(line ?? file) ?? []), item]);
  }
  const items: Item[] = [...top, ...(below.get(undefined) ?? [])];
  for (const file of files) {
    for (const item of file.folded ? [file] : [file, ...bodyOf(file)]) {
      items.push(item);
      for (const comment of below.get(item) ?? []) items.push(comment);
    }
  }
  return items;
}

function linesOf(file: FileItem): LineItem[] {
  return bodyOf(file).filter((item) => item.kind === 'line');
}

export function bodyOf(file: FileItem): (LineItem | GapItem)[] {
  if (file.body) return file.body;
  const body: (LineItem | GapItem)[] = [];
  let next = { old: 1, new: 1 };
  let trailing = 0;
  for (const { heading, lines } of parseHunks(file.diff.hunks)) {
    const count = (lines[0]?.new ?? 0) - next.new;
    if (count > 0) body.push({ kind: 'gap', file, ...next, count, heading });
    for (const line of lines) {
      body.push(Object.assign(line, { kind: 'line' as const, file }));
      next = { old: line.old + Number(line.sign !== '+'), new: line.new + Number(line.sign !== '-') };
      trailing = line.sign === ' ' ? trailing + 1 : 0;
    }
  }
  const isOnlyMoved = body.length === 0 && !file.diff.binary && file.diff.folded === 'same text';
  if (trailing >= GIT_CONTEXT || isOnlyMoved) body.push({ kind: 'gap', file, ...next, count: null, heading: '' });
  file.body = body;
  return body;
}

/** Notes a file's text, which also tells how many lines follow its last hunk. */
export function setSource(file: FileItem, source: Source): void {
  file.source = source;
  const last = bodyOf(file).at(-1);
  if (last?.kind !== 'gap' || last.count !== null) return;
  last.count = source.lines.length - last.new + 1;
  if (last.count <= 0) bodyOf(file).pop();
}

/** Shows lines from the start and the end of a gap. */
export function openGap(gap: GapItem, fromStart: number, fromEnd: number): void {
  const { file, count } = gap;
  const body = bodyOf(file);
  const at = body.indexOf(gap);
  if (!file.source || count === null || at < 0) return;
  const texts = file.source.lines;
  const lines = (offset: number, length: number): LineItem[] =>
    Array.from({ length }, (_, index) => {
      const [old, number] = [gap.old + offset + index, gap.new + offset + index];
      return { kind: 'line', file, sign: ' ', old, new: number, text: texts[number - 1] ?? '' };
    });
  // A gap takes a line itself, so one of a line or two is not worth keeping.
  if (count - fromStart - fromEnd <= 2) {
    body.splice(at, 1, ...lines(0, count));
    return;
  }
  body.splice(at, 1, ...lines(0, fromStart), gap, ...lines(count - fromEnd, fromEnd));
  Object.assign(gap, { old: gap.old + fromStart, new: gap.new + fromStart, count: count - fromStart - fromEnd });
  if (fromEnd > 0) gap.heading = '';
}
