import { isRefused } from '../../agents/profile.ts';
import { type Board, type Entry, isOpenQuestion, isUnfinished, threadOf } from '../../board/entry.ts';
import { outcomeOf } from '../../board/state.ts';
import { hasReceived } from '../../board/unread.ts';
import { limitEndsAt } from '../../routing/limit-end.ts';
import type { PlanInput, RoleView } from '../../routing/plan-input.ts';
import { boxTaken } from '../../routing/readiness.ts';
import { calledOffTaskOf, startsTurn } from '../../routing/wants.ts';
import { past } from '../../support/time.ts';
import { reaches, sameAddress } from '../../tickets/address.ts';

/** An agent that falls back into its limit at every prompt gets one no more often than this. */
const GO_ON_GAP_MS = 5000;
/** The agent has made quick tries of its own by the time that it reports an error. */
const FIRST_RETRY_MS = 15_000;

/** What is to be done about a role that is idle, from the time `at`. */
export type Reminder =
  | { kind: 'nudge' | 'give-up'; entry: Entry; at: number }
  /** The entry of a retry may have been called off. The role is then told that, and not to go on. */
  | { kind: 'go-on' | 'retry'; entry: Entry | null; at: number };

/** The next thing to do about a role, if nothing else happens first. A role that is working is left alone. */
export function nextReminder(role: RoleView, taskInHand: Entry | undefined, input: PlanInput): Reminder | null {
  const { history, project, now } = input;
  const { limits } = project.config;
  if (role.collects || history.roles.paused.has(role.id) || boxTaken(role, now)) return null;
  const promptedAt = history.deliveries.promptedAt(role.id);
  const restingSince = Math.max(...[role.since, role.typedAt, promptedAt].map((time) => past(time, now)));
  const task = taskInHand && owesReply(taskInHand, role.id) ? taskInHand : null;
  if (isRefused(role.state)) {
    return { kind: 'retry', entry: task ?? calledOffWork(role, input), at: retryAt(role, restingSince, input) };
  }
  if (role.state !== 'idle') return null;
  if (history.roles.cutShort.has(role.id) && (task || !calledOffWork(role, input))) {
    return { kind: 'go-on', entry: task, at: past(history.roles.continuedAt.get(role.id) ?? 0, now) + GO_ON_GAP_MS };
  }
  const entry = openQuestion(role.id, input) ?? (askedThePerson(role, input) ? null : task);
  if (!entry) return null;
  const nudges = history.deliveries.nudgesFor(entry.id);
  const patience = waitsForCommand(role, entry, input) ? limits.background_wait * 2 ** nudges : 0;
  return {
    kind: nudges < limits.nudges ? 'nudge' : 'give-up',
    entry,
    at: restingSince + Math.max(limits.nudge_after, patience),
  };
}

/** The task that a role's last turn was for, if it has been called off. "Go on" would set the role back to work on it. */
function calledOffWork({ id, personsTurnAt }: RoleView, { board, history }: PlanInput): Entry | null {
  let last: { at: number; task?: Entry } = { at: 0 };
  for (const entry of board.values()) {
    const at = history.deliveries.get(entry.id, id)?.receipt?.at;
    if (at === undefined || at < last.at) continue;
    const task = calledOffTaskOf(entry, id);
    // Word of a cancellation may share its prompt with other work, which the turn was then for.
    if (task ? at > last.at : startsTurn(entry, id, history)) last = { at, task };
  }
  const typedSince = personsTurnAt !== null && personsTurnAt > last.at;
  return typedSince ? null : (last.task ?? null);
}

/** It has left a command running since it got this ticket. One from before, such as a dev server, is no reason to wait. */
export function waitsForCommand(
  { id, backgroundSince }: RoleView,
  entry: Entry,
  { history }: Pick<PlanInput, 'history'>,
): boolean {
  const receipt = history.deliveries.get(entry.id, id)?.receipt;
  return Boolean(receipt && backgroundSince && backgroundSince >= receipt.at);
}

function retryAt(role: RoleView, restingSince: number, { history, project }: PlanInput): number {
  const longest = project.config.limits.limit_retry;
  const ends = limitEndsAt(role, history);
  // A resumed conversation shows its last limit again, though the person may have changed their plan or login since.
  const untried = Math.max(history.deliveries.promptedAt(role.id), role.typedAt) < role.startedAt;
  if (ends !== null && ends > restingSince) return untried ? Math.min(ends, restingSince + longest) : ends;
  // An error, or a limit that has outlasted its stated end, may go at any moment. Each wait is as long as all before it.
  const since = ends ?? (role.state === 'error' ? (history.roles.erroredSince.get(role.id) ?? role.since) : null);
  return restingSince + (since === null ? longest : Math.min(longest, Math.max(FIRST_RETRY_MS, restingSince - since)));
}

/** A lead that ends the person's turn without writing a ticket has probably asked them something. */
export function askedThePerson({ id, state, personsTurnAt }: RoleView, { project, board }: PlanInput): boolean {
  if (id !== project.roles[0]?.id || state !== 'idle' || !personsTurnAt) return false;
  for (const { ticket } of board.values()) {
    if (ticket.modified >= personsTurnAt && sameAddress(ticket.from, id)) return false;
  }
  return true;
}

/** A task stays active while its final reply is checked. Its holder owes nothing then, until it is written to. */
function owesReply(task: Entry, holder: string): boolean {
  const reply = task.replies.findLast(({ kind }) => kind === 'reply');
  if (task.pending || reply?.settled === false) return false;
  if (!reply) return true;
  const later = [...task.replies.slice(task.replies.indexOf(reply) + 1), ...reply.replies];
  return outcomeOf(task).state === 'active' || later.some(({ ticket }) => reaches(ticket.to, holder));
}

function openQuestion(role: string, { board, history }: PlanInput): Entry | undefined {
  return [...board.values()].find(
    (entry) =>
      entry.holder === role &&
      isOpenQuestion(entry) &&
      // The person has a copy of a step's question, and may be the only one who can answer it.
      !entry.ticket.fields.relays &&
      !history.deliveries.unanswered.has(entry.id) &&
      hasReceived(history, entry, role) &&
      !passedOn(entry, role, board),
  );
}

/** A role that has asked someone else in turn is waiting, and not idling. */
function passedOn(question: Entry, role: string, board: Board): boolean {
  return threadOf(board, question).some(
    (other) =>
      other.ticket.created > question.ticket.created &&
      sameAddress(other.ticket.from, role) &&
      (isOpenQuestion(other) || isUnfinished(other)),
  );
}
