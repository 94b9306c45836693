import { type Comment, type Review, type Source, versionOf } from '../../api/review.ts';
import type { Change } from '../../features/changes/index.ts';
import { messageOf } from '../../support/errors.ts';
import type { Edit } from '../dialogs/editor.ts';
import type { Ui } from '../ui.ts';
import { DraftSaver } from './draft-saver.ts';
import {
  type CommentItem,
  type FileItem,
  fileItem,
  type Item,
  outlineOf,
  setSource,
  type TextItem,
} from './outline.ts';

export interface ReviewRequest {
  /** A ticket, or the id of an approval. */
  reference: string;
  /** The ticket's whole change or thread. */
  thread: boolean;
  /** The person has asked to merge, so `y` does that with no further question. */
  merging?: boolean;
  /** It is all that this client shows. */
  alone?: boolean;
}

/** What the keys go to, if not to the diff. */
export type Prompt =
  | { kind: 'comment'; item: CommentItem; edit: Edit }
  /** `step` is an index into the approval's steps, or -1 for the usual one. */
  | { kind: 'send'; item: CommentItem; edit: Edit; step: number }
  | { kind: 'search'; edit: Edit }
  | { kind: 'confirm'; question: string; answers: Record<string, () => void>; hint: string }
  | { kind: 'help' };

/** One open review: its content, and where the person is in it. */
export class Session {
  readonly ui: Ui;
  readonly request: ReviewRequest;
  readonly saver: DraftSaver;
  review: Review;
  files: FileItem[] = [];
  comments: CommentItem[];
  readonly seen: Map<string, string>;
  items: Item[] = [];
  /** Indexes into `items`. */
  cursor = 0;
  top = 0;
  /** Where a range begins. It ends at the cursor. */
  rangeFrom: Item | null = null;
  search = '';
  prompt: Prompt | null = null;
  /** It stays until the next key. */
  notice: { text: string; failed: boolean } | null = null;
  /** What is being done, such as a merge. */
  busy: string | null = null;
  /** Whether the request and the reports are shown whole. */
  expanded = false;
  /** Null leaves it to the terminal's width. */
  listShown: boolean | null = null;
  closed = false;
  /** What the last drawing showed: for each row of the screen, the item there and the file in the list. */
  drawn = { items: [] as number[], files: [] as (FileItem | undefined)[], listWidth: 0, height: 1, listOnly: false };
  #header: TextItem[] = [];

  constructor(ui: Ui, request: ReviewRequest, review: Review) {
    this.ui = ui;
    this.request = request;
    this.review = review;
    this.saver = new DraftSaver(ui, review.ticket);
    this.comments = review.draft.comments.map((comment) => ({ kind: 'comment', comment }));
    this.seen = new Map(review.draft.seen);
    this.show(review);
  }

  get item(): Item | undefined {
    return this.items[this.cursor];
  }

  /** As it is now, which may be newer than what is shown. */
  get change(): Change | undefined {
    return this.ui.store.getState().snapshot.status.changes.find(({ id }) => id === this.review.ticket);
  }

  get written(): Comment[] {
    return this.comments.map(({ comment }) => comment).filter(({ text }) => text.trim() !== '');
  }

  /** Goes on with the work as it has been read anew, in the same file if that is still there. */
  show(review: Review): void {
    const path = this.item?.file?.diff.path;
    this.review = review;
    this.files = review.files.map((diff) => fileItem(diff, diff.folded !== null));
    for (const file of this.files) file.folded ||= this.isSeen(file);
    this.rangeFrom = null;
    this.rebuild();
    const file = this.files.find(({ diff }) => diff.path === path);
    this.cursor = file ? this.items.indexOf(file) : 0;
    this.top = this.cursor;
  }

  isSeen({ diff }: FileItem): boolean {
    return this.seen.get(diff.path) === versionOf(diff);
  }

  setHeader(lines: string[]): void {
    this.#header = lines.map((text) => ({ kind: 'text', text }));
    this.rebuild();
  }

  /** After anything has been added, folded or taken away. The cursor and the view stay with their items. */
  rebuild(): void {
    const before = this.items;
    this.items = outlineOf(this.#header, this.files, this.comments);
    const follow = (index: number): number => {
      const item = before[index];
      const found = item ? this.items.indexOf(item) : 0;
      const heading = item?.file?.folded ? this.items.indexOf(item.file) : -1;
      return index === 0 ? 0 : found >= 0 ? found : heading >= 0 ? heading : Math.min(index, this.items.length - 1);
    };
    [this.cursor, this.top] = [follow(this.cursor), follow(this.top)];
  }

  moveTo(index: number): void {
    this.cursor = Math.max(0, Math.min(index, this.items.length - 1));
  }

  /** The items from one end of the range to the other, or else the one at the cursor. */
  get range(): [first: number, last: number] {
    const other = this.rangeFrom ? this.items.indexOf(this.rangeFrom) : -1;
    return other < 0 ? [this.cursor, this.cursor] : [Math.min(other, this.cursor), Math.max(other, this.cursor)];
  }

  /** Fetches both versions of a file, once. Until they are here it has no colour. */
  fetchSources(file: FileItem): Promise<unknown> {
    const { path, oldPath, blob, oldBlob, removed } = file.diff;
    const read = (name: string, id: string | null): Promise<Source> | undefined =>
      id ? this.ui.command<Source>('review-source', { path: name, blob: id }) : undefined;
    file.sources ??= Promise.all([read(path, blob), read(oldPath, removed > 0 ? oldBlob : null)]).then(
      ([source, oldSource]) => {
        file.oldSource = oldSource;
        if (source) setSource(file, source);
        this.rebuild();
        this.redraw();
      },
      messageOf,
    );
    return file.sources;
  }

  say(text: string, failed = false): void {
    this.notice = { text, failed };
    this.redraw();
  }

  /** For a change that no key brought about. */
  redraw(): void {
    if (!this.closed) this.ui.store.setState({});
  }
}
