import type { Status } from '../../api/status.ts';
import { isAtPane } from '../../api/status.ts';
import type { TicketSummary } from '../../api/tickets.ts';
import type { Change } from '../../features/changes/index.ts';
import type { InboxItem } from '../../features/inbox/index.ts';
import { formatTokens } from '../../support/amounts.ts';
import { formatAge } from '../../support/time.ts';
import { isPerson } from '../../tickets/address.ts';
import type { TaskState } from '../../tickets/ticket.ts';
import { INBOX_MARKS, type Mark } from '../inbox/marks.ts';

/** What a row says, before it is fitted to the width. */
export interface Description {
  mark: Mark;
  /** A ticket's number, with what follows it. */
  number?: string;
  title: string;
  tone: 'plain' | 'dim' | 'needs-you';
  /** For the right edge, the fullest first. */
  asides: string[];
  /** Goes on a line of its own if no aside fits. */
  essential?: string;
  /** For below it: a question, or why it waits. */
  note?: string;
}

interface Context {
  width: number;
  now: number;
  status: Pick<Status, 'usage'>;
}

/** From this width on, most titles leave room for a change's number. */
const WIDE = 50;

const TASK_MARKS: Record<TaskState, Mark> = {
  open: { glyph: '○' },
  active: { glyph: '●', colour: 'cyan' },
  done: { glyph: '✓', colour: 'green' },
  failed: { glyph: '✗', colour: 'red' },
  blocked: { glyph: '?', colour: 'yellow' },
  cancelled: { glyph: '–' },
  superseded: { glyph: '↷' },
};
const CHANGE_MARKS: Record<Change['state'], Mark> = {
  queued: TASK_MARKS.open,
  working: TASK_MARKS.active,
  waiting: { glyph: '‖', colour: 'yellow' },
  ready: TASK_MARKS.done,
  merged: TASK_MARKS.done,
  published: { glyph: '↑', colour: 'green' },
  failed: TASK_MARKS.failed,
  cancelled: TASK_MARKS.cancelled,
};

export function describeTicket(ticket: TicketSummary, need: InboxItem | undefined, context: Context): Description {
  const { state, seq, title, from, to, verdict, inferred, archived, replyTo } = ticket;
  const age = formatAge(context.now - writtenAt(ticket)).padStart(3);
  const finished = archived || state === 'done' || state === 'cancelled' || state === 'superseded';
  const party = !to ? from : isPerson(to) ? 'you' : to;
  const tokens = tokensOf(context.status.usage.threads[ticket.id]);
  const mark = state ? TASK_MARKS[state] : { glyph: verdict === 'question' ? '?' : replyTo ? '↩' : '·' };
  const atPane = need && isAtPane(need);
  return {
    mark: !need ? mark : atPane ? INBOX_MARKS[need.kind] : INBOX_MARKS.message,
    number: `${seq}${inferred ? '~' : ' '}`,
    title,
    tone: need ? 'needs-you' : finished ? 'dim' : 'plain',
    asides: [words(tokens, party, age), words(party, age), party],
    note: atPane ? need.title : need?.kind === 'question' ? need.detail : undefined,
  };
}

export function describeChange(change: Change, need: InboxItem | undefined, context: Context): Description {
  const { id, seq, title, state, waiting, roles } = change;
  const age = formatAge(context.now - (need?.since ?? change.since));
  const asked = need && askedIn(change, need);
  const isOver = state !== 'queued' && state !== 'working' && state !== 'waiting';
  const standing =
    asked?.standing ?? (state === 'working' && roles.length > 0 ? [roles.join(' ')] : standingOf(change));
  const [fullest = ''] = standing;
  const timed = need || !isOver ? words(fullest, age) : fullest;
  return {
    mark: asked && need ? INBOX_MARKS[need.kind] : CHANGE_MARKS[state],
    title,
    tone: need ? 'needs-you' : isOver && state !== 'failed' ? 'dim' : 'plain',
    asides: [
      words(context.width >= WIDE ? seq : null, tokensOf(context.status.usage.changes[id]), timed),
      timed,
      ...standing,
    ],
    essential: asked ? timed : undefined,
    note: asked ? asked.note : (waiting ?? undefined),
  };
}

/** What a change wants of the person, in fewer and fewer words. */
function askedIn(
  change: Change,
  { kind, role, title, detail }: InboxItem,
): { standing: string[]; note?: string } | null {
  switch (kind) {
    case 'question':
    case 'task':
      return { standing: [`${role} asks`], note: detail };
    case 'dialog':
      return { standing: [`${role} shows a dialog`] };
    case 'ready':
      return { standing: [words('ready ', sizeOf(change), change.checks.length > 0 ? '✓ checks' : 'unchecked')] };
    case 'approval':
      return { standing: [words('to approve', sizeOf(change))], note: change.waiting ?? title };
    case 'stuck':
    case 'failed':
      return { standing: [kind], note: change.detail || detail };
    case 'message':
      return null;
    default:
      return { standing: [kind === 'notice' ? change.state : kind], note: title };
  }
}

function standingOf({ state, merged, url }: Change): string[] {
  if (state === 'merged' && merged) return [`merged ${merged.slice(0, 7)}`, state];
  if (state === 'published' && url) return [`pull request ${url.split('/').at(-1)}`, state];
  // One that is ready and not in the inbox has nothing to merge.
  return [state === 'ready' ? 'done' : state];
}

function sizeOf({ stat }: Change): string | null {
  return stat && `+${stat.added} −${stat.removed}`;
}

function tokensOf(bill: Status['usage']['threads'][string] | undefined): string | null {
  return bill?.tokens ? formatTokens(bill.tokens) : null;
}

function words(...parts: (string | null)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** A clone or a copy makes every file new, so a ticket is never younger than the day in its name. */
function writtenAt({ created, date, replyTo }: TicketSummary): number {
  const endOfDay = Date.parse(date.replace(/(\d{4})(\d\d)(\d\d)/, '$1-$2-$3T23:59:59'));
  // A reply has its task's date, however much later it was written.
  return replyTo ? Date.parse(created) : Math.min(Date.parse(created), endOfDay);
}
