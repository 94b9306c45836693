import {
  type Entry,
  isAnswered,
  isCalledOff,
  isClosed,
  isOpenBlock,
  isOpenQuestion,
  isUnfinished,
} from '../board/entry.ts';
import type { History } from '../board/history.ts';
import { statedVerdict } from '../board/state.ts';
import { isRun } from '../board/system.ts';
import { isBroadcast, isPerson, isSystem, reaches } from '../tickets/address.ts';

/** What a ticket asks of the role that gets it. Both its prompt and whether it starts a turn follow from this. */
export type Want =
  /** Do it, and reply. */
  | 'task'
  | 'answer'
  /** Remove what blocks a task that the role sent. */
  | 'unblock'
  /** Go on with a task, now that its question or block is answered. */
  | 'go-on'
  /** Take the next step, now that a task which the role sent has ended. */
  | 'result'
  /** Do as the person says. */
  | 'follow'
  /** Stop work on a task that was called off. */
  | 'stop'
  /** Take it into account in work that is under way. */
  | 'read'
  | 'nothing';

export function wantOf(entry: Entry, role: string): Want {
  if (entry.kind === 'task') return 'task';
  if (isBroadcast(entry.ticket.to)) return wantOfBroadcast(entry);
  const task = subjectOf(entry);
  if (entry.kind === 'reply') return wantOfReply(entry, task);
  if (task && isClosed(task)) return wantOfLateNote(entry, task, role);
  if (task?.holder === role && asksForHelp(entry.replyTo)) return 'go-on';
  return isPerson(entry.ticket.from) ? 'follow' : 'read';
}

/** Whether a ticket is worth a turn of its own. One that is not goes with the role's next prompt. */
export function startsTurn(entry: Entry, role: string, history: History): boolean {
  const want = wantOf(entry, role);
  const canWait = want === 'nothing' || want === 'stop' || (want === 'result' && hasRunsBeside(entry));
  return !canWait || history.tickets.released.has(entry.id);
}

/** The task that a reply or note is about, directly or by way of other messages. */
export function subjectOf(message: Entry): Entry | null {
  // Files that are written by hand may answer each other in a circle.
  const seen = new Set<Entry>();
  let entry: Entry | null = message;
  for (; entry && entry.kind !== 'task'; entry = entry.replyTo) {
    if (seen.has(entry)) return null;
    seen.add(entry);
  }
  return entry;
}

/** The role's own open task that a ticket leads back to: the one that it is about, or the one above that. */
export function ownTaskOf(entry: Entry, role: string): Entry | undefined {
  const task = subjectOf(entry);
  return [task, task?.parent].find((it): it is Entry => it?.holder === role && !isClosed(it));
}

/** The role's own task that a ticket is about, if that has been cancelled, revised or reassigned. */
export function calledOffTaskOf(entry: Entry, role: string): Entry | undefined {
  const task = subjectOf(entry);
  return task?.holder === role && isCalledOff(task) ? task : undefined;
}

function wantOfBroadcast({ ticket }: Entry): Want {
  if (isPerson(ticket.from)) return 'follow';
  return ticket.priority === 0 ? 'read' : 'nothing';
}

function wantOfReply(reply: Entry, task: Entry | null): Want {
  // A workflow passes on a step's block as a question of its own.
  if (isOpenQuestion(reply)) return reply.ticket.fields.blocked === true ? 'unblock' : 'answer';
  if (isOpenBlock(reply)) return 'unblock';
  const overtaken = asksForHelp(reply) && (isAnswered(reply) || (task !== null && isClosed(task)));
  return overtaken || isCalledOff(task) ? 'nothing' : 'result';
}

function wantOfLateNote({ ticket, replyTo }: Entry, task: Entry, role: string): Want {
  if (isSystem(ticket.from)) {
    if (task.holder === role) return isCalledOff(task) ? 'stop' : 'nothing';
    // It stands in for the reply that the sender is waiting for, as when the task was rejected.
    return reaches(task.ticket.from, role) ? 'result' : 'nothing';
  }
  // The person has read the report, and wants more.
  if (isPerson(ticket.from) && replyTo !== task) return 'follow';
  // A report that goes to someone other than the task's sender is a note too.
  return statedVerdict(ticket) && !isCalledOff(task) ? 'read' : 'nothing';
}

function asksForHelp(reply: Entry | null): boolean {
  return reply?.kind === 'reply' && (reply.verdict === 'question' || reply.verdict === 'blocked');
}

/** One workflow of a request has passed while another is under way, so there is nothing to sum up yet. */
function hasRunsBeside({ verdict, replyTo: run }: Entry): boolean {
  if (verdict !== 'pass' || !run || !isRun(run)) return false;
  return run.parent?.children.some((other) => isRun(other) && isUnfinished(other)) ?? false;
}
