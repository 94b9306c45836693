import { randomUUID } from 'node:crypto';
import { type Comment, placeOf } from '../../api/review.ts';
import { UserError } from '../../support/errors.ts';
import type { CommentItem } from './outline.ts';
import type { Session } from './session.ts';

/** Opens the comment at the cursor, or a new one on the range, the line, the file or the whole. */
export function comment(session: Session): void {
  const { item, items } = session;
  const [first, last] = session.range;
  if (item?.kind === 'comment' && first === last) {
    write(session, item);
    return;
  }
  const lines = items.slice(first, last + 1).filter((it) => it.kind === 'line');
  const file = lines[0]?.file ?? item?.file;
  if (lines.some((line) => line.file !== file)) throw new UserError('A range must lie in one file.');
  session.rangeFrom = null;
  write(session, add(session, { path: file?.diff.path ?? null, ...(lines.length > 0 && placeOf(lines)) }));
}

export function commentOnWhole(session: Session): void {
  write(session, wholeComment(session));
}

/** The comment on the whole, which may be empty yet. */
export function wholeComment(session: Session): CommentItem {
  return session.comments.find((item) => item.comment.path === null) ?? add(session, { path: null });
}

export function setText(session: Session, item: CommentItem, text: string): void {
  if (text === item.comment.text) return;
  item.comment = { ...item.comment, text };
  void session.saver.save({ comments: [item.comment] });
}

/** Shows the comments as they are now. An empty one is none. */
export function finishWriting(session: Session): void {
  session.prompt = null;
  session.comments = session.comments.filter((item) => item.comment.text.trim() !== '');
  session.rebuild();
}

export function offerDelete(session: Session): void {
  const { item } = session;
  if (item?.kind !== 'comment') return;
  const remove = (): void => {
    setText(session, item, '');
    finishWriting(session);
  };
  session.prompt = { kind: 'confirm', question: 'Delete this comment?', answers: { y: remove }, hint: 'y delete' };
}

function add(session: Session, place: Pick<Comment, 'path'> & Partial<Comment>): CommentItem {
  const item: CommentItem = {
    kind: 'comment',
    comment: { id: randomUUID(), lines: '', quote: [], text: '', ...place },
  };
  session.comments.push(item);
  return item;
}

function write(session: Session, item: CommentItem): void {
  session.prompt = { kind: 'comment', item, edit: { before: item.comment.text, after: '' } };
}
