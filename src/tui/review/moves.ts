import { versionOf } from '../../api/review.ts';
import { isLeftButton, type MouseEvent, wheelStep } from '../input/mouse.ts';
import { bodyOf, type FileItem, type GapItem, type Item, openGap } from './outline.ts';
import type { Session } from './session.ts';

/** How many lines each request for more context adds. */
const CONTEXT = 20;
const WHEEL_LINES = 3;

/** Moves the view and the cursor together. */
export function scroll(session: Session, lines: number): void {
  const { items, top, cursor } = session;
  session.top = Math.max(0, Math.min(top + lines, items.length - 1));
  session.moveTo(cursor + lines);
}

/** Goes to the next item of a kind, and puts it at the top if it was not well in sight. */
function jump(session: Session, step: number, matches: (item: Item, index: number) => boolean, above = 0): void {
  const { items, cursor, drawn } = session;
  const found =
    step > 0
      ? items.findIndex((item, index) => index > cursor && matches(item, index))
      : items.findLastIndex((item, index) => index < cursor && matches(item, index));
  if (found < 0) return;
  session.moveTo(found);
  if (!drawn.items.slice(0, drawn.height >> 1).includes(found)) session.top = Math.max(0, found - above);
}

export function jumpToFile(session: Session, step: number): void {
  jump(session, step, ({ kind }) => kind === 'file');
}

export function jumpToHunk(session: Session, step: number): void {
  const isChanged = (item?: Item): boolean => item?.kind === 'line' && item.sign !== ' ';
  const begins = (item: Item, index: number): boolean => {
    let before = index - 1;
    while (session.items[before]?.kind === 'comment') before--;
    return isChanged(item) && !isChanged(session.items[before]);
  };
  jump(session, step, begins, 4);
}

export function jumpToComment(session: Session, step: number): void {
  jump(session, step, ({ kind }) => kind === 'comment', 4);
}

export function setFolded(session: Session, file: FileItem | undefined, folded: boolean): void {
  if (!file) return;
  file.folded = folded;
  session.rebuild();
}

/** Marks the file, folds it and goes on to the next that is unseen. On a seen file it takes the mark away. */
export function toggleSeen(session: Session): void {
  const file = session.item?.file;
  if (!file) return;
  const seen = !session.isSeen(file);
  const { path } = file.diff;
  if (seen) session.seen.set(path, versionOf(file.diff));
  else session.seen.delete(path);
  if (!session.ui.readOnly) void session.saver.save({ seen: [[path, session.seen.get(path) ?? null]] });
  setFolded(session, file, seen || file.diff.folded !== null);
  if (seen) jump(session, 1, (item) => item.kind === 'file' && !session.isSeen(item));
}

/** On a gap, shows more of it. On a line, shows more above and below its hunk. */
export async function showMore(session: Session): Promise<void> {
  const { item } = session;
  if (item?.kind !== 'gap' && item?.kind !== 'line') return;
  const { file } = item;
  const failure = await session.fetchSources(file);
  if (typeof failure === 'string') {
    file.sources = undefined;
    return session.say(failure, true);
  }
  const body = bodyOf(file);
  const at = body.indexOf(item);
  if (item.kind === 'gap') {
    openGap(item, at > 0 ? CONTEXT : 0, at < body.length - 1 || at === 0 ? CONTEXT : 0);
  } else {
    const isGap = (other: Item): other is GapItem => other.kind === 'gap';
    const [above, below] = [body.slice(0, at).findLast(isGap), body.slice(at).find(isGap)];
    if (above) openGap(above, 0, CONTEXT);
    if (below) openGap(below, CONTEXT, 0);
  }
  session.rebuild();
  session.redraw();
}

/** A click moves the cursor, and a drag marks a range. `activate` is for a click on a heading or a gap. */
export function followMouse(session: Session, event: MouseEvent, activate: () => void): void {
  const { drawn } = session;
  const inList = event.x < drawn.listWidth;
  const row = event.y - 1;
  const index = drawn.items[row];
  if (event.action === 'wheel') {
    if (inList) jumpToFile(session, wheelStep(event));
    else scroll(session, WHEEL_LINES * wheelStep(event));
  } else if (!isLeftButton(event)) {
    return;
  } else if (event.action === 'press' && inList) {
    const file = drawn.files[row];
    if (!file) return;
    session.moveTo(session.items.indexOf(file));
    session.top = session.cursor;
    if (drawn.listOnly) session.listShown = null;
  } else if (event.action === 'press' && index !== undefined) {
    session.rangeFrom = null;
    session.moveTo(index);
    if (session.item?.kind === 'file' || session.item?.kind === 'gap') activate();
  } else if (event.action === 'drag' && !inList && index !== undefined) {
    session.rangeFrom ??= session.item ?? null;
    session.moveTo(index);
  }
}
