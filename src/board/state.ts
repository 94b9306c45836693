import type { TaskState, Ticket, Verdict } from '../tickets/ticket.ts';
import { type Entry, isAnswered } from './entry.ts';

interface Outcome {
  state: TaskState;
  verdict: Verdict | null;
}

const STATE_OF: Record<Verdict, TaskState> = { pass: 'done', fail: 'failed', blocked: 'blocked', question: 'blocked' };

export function statedVerdict({ verdict, status }: Ticket): Verdict | null {
  return verdict ?? status?.verdict ?? null;
}

/**
 * In order of precedence: the closed folder, the latest reply, the task's own status, and last whether it was
 * delivered.
 */
export function outcomeOf(task: Entry): Outcome {
  if (task.successor) return { state: 'superseded', verdict: null };
  const reply = task.replies.findLast(({ kind, settled }) => kind === 'reply' && settled);
  const outcome = reply ? fromReply(reply, task) : ownOutcome(task.ticket);
  const { state, verdict } = outcome;
  if (task.ticket.archived && (state === 'open' || state === 'active' || state === 'blocked')) {
    return { state: 'done', verdict: verdict === 'blocked' ? verdict : null };
  }
  return state === 'open' && (task.holder || reply) ? { state: 'active', verdict: null } : outcome;
}

/** What a task says of itself. Until it is marked done, a verdict in it is only a form for its recipient to fill in. */
export function ownOutcome(task: Ticket): Outcome {
  const { status } = task;
  if (status?.state === 'done') return stated(task) ?? { state: 'done', verdict: 'pass' };
  return { state: status?.state ?? 'open', verdict: status?.verdict ?? null };
}

function fromReply(reply: Entry, task: Entry): Outcome {
  const outcome = stated(reply.ticket);
  // An answer to a question, or to "I am blocked", puts the task back in hand.
  if (outcome?.state === 'blocked' && isAnswered(reply)) return { state: 'active', verdict: null };
  // With no status of its own, a reply to a task that is marked in progress is an interim one.
  return outcome ?? { state: task.ticket.status?.state === 'active' ? 'active' : 'done', verdict: null };
}

function stated(ticket: Ticket): Outcome | null {
  const verdict = statedVerdict(ticket);
  const state = verdict ? STATE_OF[verdict] : ticket.status?.state;
  return state ? { state, verdict } : null;
}
