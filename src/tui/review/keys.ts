import stringWidth from 'string-width';
import { messageOf } from '../../support/errors.ts';
import { plural } from '../../support/text.ts';
import { offerUndo } from '../actions/undo.ts';
import { cancels } from '../dialogs/dialog.tsx';
import { applyKey } from '../dialogs/editor.ts';
import type { Key } from '../input/keys.ts';
import { spread, style } from '../styled-text.ts';
import { comment, commentOnWhole, finishWriting, offerDelete, setText } from './comments.ts';
import { approve, cancel, merge, offerToSend, publish, reload, send } from './decisions.ts';
import { jumpToComment, jumpToFile, jumpToHunk, scroll, setFolded, showMore, toggleSeen } from './moves.ts';
import { openInEditor, tryChange } from './programs.ts';
import { findNext } from './search.ts';
import type { Prompt, Session } from './session.ts';

interface ReviewKey {
  keys: string[];
  /** How help writes the keys, if not as they are. */
  label?: string;
  summary: string;
  /** Its word in the bottom line. The first ones are the last to be left out. */
  hint?: string;
  /** It changes something, so a read-only client lacks it. */
  writes?: true;
  when?(session: Session): unknown;
  run(session: Session, key: string): void;
}

const isApproval = ({ review }: Session): boolean => review.approval !== null;
const hasFiles = ({ files }: Session): boolean => files.length > 0;
const hasBranch = ({ change }: Session): boolean => Boolean(change?.branch) && change?.state !== 'merged';
const mayMerge = (session: Session): boolean =>
  !isApproval(session) && (hasBranch(session) || Boolean(session.request.merging));
const direction = (key: string, ...back: string[]): 1 | -1 => (back.includes(key) ? -1 : 1);

const REVIEW_KEYS: ReviewKey[] = [
  {
    keys: ['n', 'N'],
    summary: 'next or last match',
    when: ({ search }) => search,
    run: (session, key) => findNext(session, direction(key, 'N')),
  },
  { keys: ['y'], summary: 'approve', hint: 'approve', writes: true, when: isApproval, run: approve },
  {
    keys: ['n', 'R'],
    summary: 'reject, with your comments',
    hint: 'reject',
    writes: true,
    when: isApproval,
    run: offerToSend,
  },
  {
    keys: ['y'],
    summary: 'merge',
    hint: 'merge',
    writes: true,
    when: (session) => mayMerge(session) && session.request.merging,
    run: (session) => merge(session, true),
  },
  { keys: ['c'], summary: 'comment on line, range or file', hint: 'comment', writes: true, run: comment },
  {
    keys: ['R'],
    summary: 'send your comments back',
    hint: 'send back',
    writes: true,
    when: ({ review }) => !review.approval && (review.isChange || review.role),
    run: offerToSend,
  },
  {
    keys: ['m'],
    summary: 'merge',
    hint: 'merge',
    writes: true,
    when: mayMerge,
    run: (session) => merge(session, false),
  },
  {
    keys: ['u'],
    summary: 'undo the work',
    hint: 'undo',
    writes: true,
    when: (session) => hasFiles(session) && !isApproval(session) && !hasBranch(session) && !session.request.alone,
    run: undo,
  },
  { keys: ['s'], summary: 'mark the file as seen', hint: 'seen', when: hasFiles, run: toggleSeen },
  {
    keys: ['p'],
    summary: 'open a pull request',
    hint: 'pull request',
    writes: true,
    when: (session) => hasBranch(session) && !isApproval(session),
    run: publish,
  },
  { keys: ['t'], summary: 'try it in a shell', hint: 'try', writes: true, when: hasBranch, run: tryChange },
  { keys: ['e'], summary: 'open the file in $EDITOR', writes: true, when: hasFiles, run: openInEditor },
  {
    keys: ['X'],
    summary: 'cancel the change',
    writes: true,
    when: ({ change }) => change && change.state !== 'merged',
    run: cancel,
  },
  { keys: ['v', 'V'], summary: 'begin a range', run: toggleRange },
  { keys: ['C'], summary: 'comment on the whole', writes: true, run: commentOnWhole },
  { keys: ['x'], summary: 'delete the comment', writes: true, run: offerDelete },
  { keys: ['j', 'k', 'Down', 'Up'], label: 'j k', summary: 'down or up', run: step },
  {
    keys: ['C-d', 'C-u'],
    summary: 'half a page',
    run: (session, key) => scroll(session, direction(key, 'C-u') * (page(session) >> 1)),
  },
  {
    keys: ['Space', 'b', 'C-f', 'PageDown', 'PageUp'],
    label: 'Space b',
    summary: 'a page',
    run: (session, key) => scroll(session, direction(key, 'b', 'PageUp') * page(session)),
  },
  {
    keys: ['g', 'G', 'Home', 'End'],
    label: 'g G',
    summary: 'the top or the end',
    run: (session, key) => session.moveTo(direction(key, 'g', 'Home') * session.items.length),
  },
  {
    keys: [']', '['],
    summary: 'next or last hunk',
    hint: 'hunk',
    when: hasFiles,
    run: (session, key) => jumpToHunk(session, direction(key, '[')),
  },
  {
    keys: ['J', 'K', 'Tab', 'S-Tab'],
    label: 'J K',
    summary: 'next or last file',
    hint: 'file',
    when: hasFiles,
    run: (session, key) => jumpToFile(session, direction(key, 'K', 'S-Tab')),
  },
  {
    keys: ['}', '{'],
    summary: 'next or last comment',
    run: (session, key) => jumpToComment(session, direction(key, '{')),
  },
  { keys: ['/'], summary: 'search; then n and N', hint: 'search', when: hasFiles, run: openSearch },
  { keys: ['f'], summary: 'show or hide the list of files', hint: 'files', when: hasFiles, run: toggleList },
  {
    keys: ['h', 'l', 'Left', 'Right'],
    label: 'h l',
    summary: 'fold or unfold the file',
    run: (session, key) => setFolded(session, session.item?.file, key === 'h' || key === 'Left'),
  },
  { keys: ['Enter'], summary: 'unfold, show more, or comment', run: activate },
  {
    keys: ['+', '='],
    label: '+',
    summary: 'more lines around the hunk',
    when: hasFiles,
    run: (session) => void showMore(session),
  },
  { keys: ['i'], summary: 'the whole request and reports', run: toggleHeader },
  {
    keys: ['a'],
    summary: 'all, or since your last review',
    when: ({ review }) => review.showing,
    run: (session) => reload(session, session.review.showing === 'since'),
  },
  { keys: ['r'], summary: 'read it again', run: (session) => reload(session, session.review.showing === 'all') },
  { keys: ['?'], summary: 'these keys', run: openHelp },
  { keys: ['q', 'Escape', 'C-c'], label: 'q Esc', summary: 'close; your comments are kept', run: leave },
];

export function pressKey(session: Session, key: Key): void {
  session.notice = null;
  try {
    if (session.prompt) inPrompt(session, session.prompt, key);
    else
      offered(session)
        .find(({ keys }) => keys.includes(key.name))
        ?.run(session, key.name);
  } catch (error) {
    session.say(messageOf(error), true);
  }
}

/** What Enter or a click does to the item at the cursor. */
export function activate(session: Session): void {
  const { item, drawn } = session;
  if (drawn.listOnly) toggleList(session);
  else if (item?.kind === 'file') setFolded(session, item, !item.folded);
  else if (item?.kind === 'gap') void showMore(session);
  else if (item?.kind === 'text') toggleHeader(session);
  else if (!session.ui.readOnly) comment(session);
}

export function hintsFor(session: Session, width: number): string {
  if (session.drawn.listOnly) return 'j k move · Enter go to the file · s seen';
  if (session.rangeFrom) return 'Move to the other end · c comment on the range · Esc cancel';
  const { length } = session.written;
  const end = ['? keys', 'q close'];
  const hints = offered(session).flatMap(({ keys: [key], hint }, index, all) => {
    const isTaken = all.slice(0, index).some((other) => other.keys.includes(key ?? '') || other.hint === hint);
    return hint && !isTaken
      ? `${key} ${hint === 'send back' && length > 0 ? `send ${plural(length, 'comment')}` : hint}`
      : [];
  });
  while (hints.length > 0 && stringWidth([...hints, ...end].join(' · ')) > width) hints.pop();
  return [...hints, ...end].join(' · ');
}

/** In as many columns as it takes. */
export function helpLines(session: Session, width: number, height: number): string[] {
  const rows = offered(session).map(
    ({ label, keys, summary }) => ` ${style.cyan((label ?? keys.join(' ')).padEnd(8))}${summary}`,
  );
  const columns = Math.ceil(rows.length / height);
  const length = Math.ceil(rows.length / columns);
  const columnWidth = Math.min(56, Math.floor(width / columns));
  return Array.from({ length }, (_, y) =>
    rows.flatMap((row, index) => (index % length === y ? spread(row, '', columnWidth) : [])).join(''),
  );
}

function offered(session: Session): ReviewKey[] {
  return REVIEW_KEYS.filter(({ when, writes }) => !(writes && session.ui.readOnly) && (!when || when(session)));
}

function inPrompt(session: Session, prompt: Prompt, key: Key): void {
  if (prompt.kind === 'help' || prompt.kind === 'confirm') {
    session.prompt = null;
    if (prompt.kind === 'confirm' && Object.hasOwn(prompt.answers, key.text)) prompt.answers[key.text]?.();
    return;
  }
  const steps = session.review.approval?.steps ?? [];
  if (prompt.kind === 'send' && key.name === 'Enter') {
    send(session, steps[prompt.step]);
  } else if (prompt.kind === 'send' && key.name === 'Tab') {
    if (steps.length > 1) prompt.step = prompt.step + 1 < steps.length ? prompt.step + 1 : -1;
  } else if (key.name === 'Enter' || cancels(key)) {
    finishWriting(session);
    if (prompt.kind === 'search') session.search = cancels(key) ? '' : prompt.edit.before + prompt.edit.after;
    if (prompt.kind === 'search' && session.search) findNext(session, 1);
  } else {
    prompt.edit = applyKey(prompt.edit, key, prompt.kind !== 'search');
    const text = prompt.edit.before + prompt.edit.after;
    if (prompt.kind === 'search') session.search = text;
    else setText(session, prompt.item, text);
  }
}

function page({ drawn }: Session): number {
  return Math.max(2, new Set(drawn.items).size - 2);
}

function step(session: Session, key: string): void {
  const by = direction(key, 'k', 'Up');
  if (session.drawn.listOnly) jumpToFile(session, by);
  else session.moveTo(session.cursor + by);
}

function toggleRange(session: Session): void {
  session.rangeFrom = session.rangeFrom ? null : (session.item ?? null);
}

function toggleList(session: Session): void {
  const { listWidth, listOnly } = session.drawn;
  session.listShown = listOnly ? null : listWidth === 0;
  if (listOnly) session.top = session.cursor;
  else if (!session.item?.file) jumpToFile(session, 1);
}

function toggleHeader(session: Session): void {
  session.expanded = !session.expanded;
  session.moveTo(0);
}

function openSearch(session: Session): void {
  session.prompt = { kind: 'search', edit: { before: '', after: '' } };
}

function openHelp(session: Session): void {
  session.prompt = { kind: 'help' };
}

function undo(session: Session): void {
  const { ticket: id, seq } = session.review;
  session.closed = true;
  offerUndo(session.ui, { id, seq }, { thread: session.request.thread, redo: false });
}

/** Esc first ends whatever is under way. */
function leave(session: Session, key: string): void {
  if (session.drawn.listOnly) toggleList(session);
  else if (key !== 'q' && session.rangeFrom) session.rangeFrom = null;
  else if (key !== 'q' && session.search) session.search = '';
  else session.closed = true;
}
