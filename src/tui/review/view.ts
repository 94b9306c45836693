import type { Row } from '../../terminal/cells.ts';
import type { Size } from '../layout.ts';
import { rowOf } from '../screen/region.ts';
import { bottomRows, titleRow } from './bars.tsx';
import { fileList } from './file-list.ts';
import { headerLines } from './header.ts';
import { itemRows, type Room } from './item-rows.ts';
import { helpLines } from './keys.ts';
import type { Session } from './session.ts';
import { currentTheme } from './theme.ts';

/** From this width on, the list of files stands beside the diff. */
const WIDE = 120;
/** How many items stay in sight above and below the cursor. */
const MARGIN = 2;

/** Draws a review. Only what is in sight is laid out, so the size of the diff does not matter. */
export class ReviewView {
  readonly #session: Session;
  readonly #theme = currentTheme();
  #header: unknown[] = [];

  constructor(session: Session) {
    this.#session = session;
  }

  rows(size: Size): Row[] {
    const session = this.#session;
    const listed = session.files.length > 0 && (session.listShown ?? (size.cols >= WIDE && session.files.length > 1));
    const listOnly = listed && size.cols < WIDE;
    session.drawn.listOnly = listOnly;
    const bottom = bottomRows(session, size);
    const height = Math.max(1, size.rows - 1 - bottom.length);
    const listWidth = listOnly ? size.cols : listed ? Math.min(40, Math.floor(size.cols / 5)) : 0;
    const room = { width: listed && !listOnly ? size.cols - listWidth - 1 : size.cols, height, theme: this.#theme };
    this.#fitHeader(room.width, size.rows);
    const body = listOnly ? [] : this.#body(room);
    const list = listed ? fileList(session, listWidth, height) : [];
    session.drawn = {
      items: body.map(([index]) => index),
      files: list.map(({ file }) => file),
      listWidth,
      height,
      listOnly,
    };

    const help = session.prompt?.kind === 'help' ? helpLines(session, size.cols, height) : null;
    const middle = Array.from({ length: height }, (_, y): Row => {
      if (help) return rowOf(help[y] ?? '');
      const left: Row = listed ? [...rowOf(list[y]?.text ?? ' '.repeat(listWidth)), ['│', '2']] : [];
      return [...left, ...(body[y]?.[1] ?? [])];
    });
    return [titleRow(session, size.cols), ...middle, ...bottom];
  }

  #fitHeader(width: number, rows: number): void {
    const { review, expanded } = this.#session;
    const most = expanded ? Number.POSITIVE_INFINITY : Math.max(2, Math.floor(rows / 10));
    const inputs = [review, width, most];
    if (inputs.every((input, index) => input === this.#header[index])) return;
    this.#header = inputs;
    this.#session.setHeader(headerLines(review, width - 2, most));
  }

  /** Each row with the index of its item. */
  #body(room: Room): [index: number, Row][] {
    const session = this.#session;
    const { items } = session;
    const [first, last] = session.range;
    const made = new Map<number, Row[]>();
    const rowsOf = (index: number): Row[] => {
      const item = items[index];
      const rows = made.get(index) ?? (item ? itemRows(session, item, index >= first && index <= last, room) : []);
      made.set(index, rows);
      return rows;
    };
    session.top = this.#topFor((index) => rowsOf(index).length, room.height);

    const body: [number, Row][] = [];
    const { top, cursor } = session;
    const sticky = items[top]?.file;
    // The heading of the file stays in sight as its lines scroll by.
    if (sticky && sticky !== items[top]) body.push([top, itemRows(session, sticky, false, room)[0] ?? []]);
    for (let index = top; index < items.length && (body.length < room.height || index <= cursor); index++) {
      const { file } = items[index] ?? {};
      if (file && !file.folded) void session.fetchSources(file);
      for (const row of rowsOf(index)) body.push([index, row]);
    }
    return body.slice(0, room.height);
  }

  /** Scrolls no further than it must to show the cursor, and never past the end. */
  #topFor(heightOf: (index: number) => number, height: number): number {
    const { items, cursor, top } = this.#session;
    const last = items.length - 1;
    /** The first item of a screen that ends with this one. One row is kept for a file's heading. */
    const startOf = (end: number, highest: number): number => {
      let start = end;
      for (let used = 1 + heightOf(end); start > highest && used + heightOf(start - 1) <= height; start--)
        used += heightOf(start - 1);
      return start;
    };
    const isAtHeading = cursor === top && items[top]?.kind !== 'line';
    const wanted =
      cursor > top
        ? Math.min(cursor, startOf(Math.min(cursor + MARGIN, last), top))
        : Math.max(0, cursor - (isAtHeading ? 0 : MARGIN));
    return last - wanted < height ? Math.min(wanted, startOf(last, 0)) : wanted;
  }
}
