import type { Attention, Status } from '../../api/status.ts';
import { type Entry, isCalledOff, isUnfinished } from '../../board/entry.ts';
import { awaitsAnswer } from '../../board/unread.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import { oneLine, truncate } from '../../support/text.ts';
import { isSystem } from '../../tickets/address.ts';
import type { Change } from '../changes/index.ts';
import { runEndedBy } from './outcomes.ts';

/** The most pressing comes first. */
const KINDS = [
  'dialog',
  'question',
  'approval',
  'exited',
  'unreachable',
  'held',
  'task',
  'stuck',
  'ready',
  'failed',
  'notice',
  'message',
] as const;

/** As `inbox --json` prints it. Fields may be added, and are never removed or changed. */
export interface InboxItem {
  /** The same for as long as the item stands. An approval's is its id, and a notice's is what `dismiss` takes. */
  key: string;
  kind: (typeof KINDS)[number];
  /** One sentence. */
  title: string;
  /** The question, the reason, or the start of the message. It may be empty. */
  detail: string;
  /** The ticket to read or to answer. */
  ticket: string | null;
  role: string | null;
  since: number;
  /** Work has stopped for it. */
  blocking: boolean;
}

/** A status is sent on every change. The ticket has the rest. */
const LONGEST_DETAIL = 300;

type Meaning = Pick<InboxItem, 'kind' | 'title' | 'blocking'> & Partial<InboxItem>;

/** All that needs the person: what blocks work first, then by kind, then the oldest. */
export function inboxOf(state: TeamState, status: Status): InboxItem[] {
  const ofChanges = status.changes.flatMap((change) => changeItem(change, state) ?? []);
  const listed = new Set(ofChanges.map(({ ticket }) => ticket));
  // A change that has an item of its own needs none for its outcome.
  const isSaidAlready = ({ key, ticket = '' }: Attention): boolean =>
    listed.has(key.startsWith('change:') ? ticket : (runEndedBy(state.board.get(ticket))?.id ?? ''));
  const others = status.attention
    .filter((attention) => !isSaidAlready(attention))
    .map((attention): InboxItem => {
      const { key, ticket = null, role = null, since } = attention;
      return { key, detail: '', ticket, role, since, ...meaningOf(attention, state, status) };
    });
  return [...others, ...ofChanges]
    .map((item) => ({ ...item, title: oneLine(item.title), detail: clip(item.detail) }))
    .sort(
      (a, b) =>
        Number(b.blocking) - Number(a.blocking) || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || a.since - b.since,
    );
}

function changeItem(change: Change, { board }: TeamState): InboxItem | null {
  const { id, title, state, waitsFor, detail, head, start } = change;
  const since = board.get(id)?.replies.at(-1)?.ticket.modified ?? change.since;
  const about = { key: `change:${id}:${head}`, detail, ticket: id, role: null, since };
  if (waitsFor === 'check' || waitsFor === 'conflict')
    return { ...about, kind: 'stuck', title: `${title} is stuck`, blocking: true };
  // A backlog commits its own items.
  if (state !== 'ready' || !head || head === start || board.get(id)?.ticket.fields.item !== undefined) return null;
  return { ...about, kind: 'ready', title: `${title} is ready`, blocking: false };
}

function meaningOf({ kind, key, text, role, ticket }: Attention, state: TeamState, status: Status): Meaning {
  const entry = state.board.get(ticket ?? '');
  if (kind === 'role') {
    const inHand = status.roles.find(({ id }) => id === role)?.ticket ?? null;
    const detail = state.board.get(inHand ?? '')?.ticket.title ?? '';
    return {
      kind: key.startsWith('asking:') ? 'dialog' : key.startsWith('unreachable:') ? 'unreachable' : 'exited',
      title: text,
      detail,
      ticket: inHand,
      blocking: true,
    };
  }
  if (kind === 'approval') {
    const summary = status.approvals.find(({ id }) => id === key)?.summary;
    return { kind, title: summary ? `Approve ${summary}` : text, blocking: true };
  }
  if (kind === 'thread') return { kind: 'held', title: text, blocking: true };
  if (kind === 'ticket' && entry) return meaningOfTicket(entry, state, status);
  return { kind: 'notice', title: text, blocking: entry !== undefined && isUnfinished(entry) };
}

function meaningOfTicket(entry: Entry, { board, history }: TeamState, { changes }: Status): Meaning {
  const { ticket, replyTo, verdict } = entry;
  const work = replyTo?.ticket.title;
  if (awaitsAnswer(history, entry)) {
    const question = board.get(String(ticket.fields.relays)) ?? entry;
    const role = question.ticket.from;
    const title = `${role} ${question.verdict === 'question' ? 'asks about' : 'is blocked on'} ${work}`;
    return { kind: 'question', title, detail: wordsIn(question), role, blocking: true };
  }
  const role = isSystem(ticket.from) ? null : ticket.from;
  if (entry.kind === 'task')
    return {
      kind: 'task',
      title: `${ticket.from} asks you: ${ticket.title}`,
      detail: bodyOf(entry),
      role,
      blocking: true,
    };
  const outcome = runEndedBy(entry)?.verdict ?? verdict;
  // A run's outcome goes on to list its steps and quote their output, which is unreadable on one line.
  const [firstParagraph = ''] = bodyOf(entry).split('\n\n');
  const about = { detail: runEndedBy(entry) ? firstParagraph : wordsIn(entry), role, blocking: false };
  if (role && entry.kind === 'reply' && isCalledOff(replyTo)) {
    return { ...about, kind: 'message', title: `${role} replied to ${work}, which was called off` };
  }
  if (work && outcome === 'fail') return { ...about, kind: 'failed', title: `${work} has failed` };
  // A backlog may roll back a change whose steps have all passed.
  const rolledBack = changes.find(({ id, state }) => id === runEndedBy(entry)?.id && state === 'failed');
  if (rolledBack) return { ...about, kind: 'failed', title: `${work} has failed`, detail: rolledBack.detail };
  if (work && outcome === 'pass') return { ...about, kind: 'message', title: `${work} is done` };
  return { ...about, kind: 'message', title: `${ticket.from}: ${ticket.title}`, detail: bodyOf(entry) };
}

/** A reply's title often holds the point, unless it only repeats that of the task. */
function wordsIn(entry: Entry): string {
  const { title } = entry.ticket;
  const body = bodyOf(entry);
  return /^Re: /.test(title) || body.startsWith(title) ? body : [title, body].filter(Boolean).join(': ');
}

function bodyOf({ ticket }: Entry): string {
  const start = ticket.body.trimStart().slice(0, 4 * LONGEST_DETAIL);
  return start.replace(/^# .*/, '').trim();
}

function clip(text: string): string {
  return truncate(oneLine(text), LONGEST_DETAIL);
}
