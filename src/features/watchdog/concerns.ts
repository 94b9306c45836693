import { isRefused } from '../../agents/profile.ts';
import { type Entry, isOpenQuestion, isUnfinished } from '../../board/entry.ts';
import type { Notice } from '../../journal/events/notices.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import { limitEndsAt } from '../../routing/limit-end.ts';
import type { RoleView, TeamState, WaitReason } from '../../routing/plan-input.ts';
import { pendingTickets } from '../../routing/queue.ts';
import { formatMoment } from '../../support/time.ts';
import type { Duty } from '../../team/live-team.ts';
import { askedThePerson } from './next-reminder.ts';

/** The notices of this file, which go by themselves when their cause does. */
const PREFIX = 'watch:';
/** A person who is talking to the lead, or looking at a menu, needs no bell for that. */
const AWAY_AFTER_MS = 30_000;

/** Something that the person should hear of from the time `at`, if it lasts. */
interface Concern extends Notice {
  at: number;
}

/** What is amiss with each role, that its own screen does not announce. */
function concernsOf(input: TeamState): Concern[] {
  return input.roles.flatMap((role) => {
    const concerns = [concernAbout(role, input), draftInTheWay(role, input)].filter((concern) => concern !== null);
    return concerns.map((concern) => ({ ...concern, key: PREFIX + concern.key, role: role.id }));
  });
}

function concernAbout(role: RoleView, input: TeamState): Concern | null {
  const { id, state, since, outputAt } = role;
  const { limits } = input.project.config;
  const away = Math.min(AWAY_AFTER_MS, limits.nudge_after);
  const limitedSince = input.history.roles.limitedSince.get(id);
  if (limitedSince !== undefined) {
    const ends = limitEndsAt(role, input.history);
    const when = ends === null ? 'when it can' : `at ${formatMoment(ends, input.now)}`;
    const text = `${id} is at its usage limit. It keeps its tickets, and goes on ${when}.`;
    return { key: `limit:${id}:${limitedSince}`, text, at: limitedSince };
  }
  const erroredSince = input.history.roles.erroredSince.get(id);
  if (erroredSince !== undefined) {
    const key = `error:${id}:${erroredSince}`;
    const text = `${id} keeps meeting an error. It keeps its tickets, and is asked to try again. Now ${role.why}`;
    // While a try is under way, a notice that is open stays, and a new one waits to see how the try ends.
    const due = state === 'error' || input.history.notices.open.has(PREFIX + key);
    if (due) return { key, text, at: erroredSince + limits.nudge_after };
  }
  if (state === 'working') {
    const text = `${id} is working, but has printed nothing for a long time. It may have stalled.`;
    return { key: `stall:${id}:${outputAt}`, text, at: outputAt + limits.stall };
  }
  if (state === 'unknown') return unreadable(role, input, away);
  if (role.draft || role.delivering || !askedThePerson(role, input)) return null;
  const text = `${id} ended its turn without writing a ticket. It has probably asked you something.`;
  const at = Math.max(since, role.personsTurnAt ?? 0) + away;
  // Its task gets no reminder, so this notice is all that says why it stands still.
  return { key: `asked:${id}:${role.personsTurnAt}`, text, ticket: currentTasks(input).get(id)?.id, at };
}

/** A draft keeps out new tickets, and also the reminders and retries for the task in hand. */
function draftInTheWay({ id, state, draft, since, typedAt }: RoleView, input: TeamState): Concern | null {
  if (!draft || !(state === 'idle' || isRefused(state))) return null;
  const held = heldFor(id, 'draft', input) ?? currentTasks(input).get(id);
  if (!held) return null;
  const text = `${id} has unsent text in its input box, so ${held.ticket.seq} waits. Send it or clear it.`;
  const at = Math.max(since, typedAt) + input.project.config.limits.nudge_after;
  return { key: `draft:${id}:${typedAt}`, text, ticket: held.id, at };
}

function heldFor(role: string, reason: WaitReason, input: TeamState): Entry | undefined {
  return pendingTickets(input, currentTasks(input)).find(
    ({ entry, candidates }) => candidates[0] === role && input.waiting.get(entry.id)?.reason === reason,
  )?.entry;
}

function unreadable({ id, since, typedAt }: RoleView, input: TeamState, away: number): Concern | null {
  const held = heldFor(id, 'unknown', input);
  if (!held) return null;
  const text = `${id} shows a screen that cannot be read, so ${held.ticket.seq} waits.`;
  return { key: `unknown:${id}:${since}:${held.id}`, text, ticket: held.id, at: Math.max(since, typedAt) + away };
}

/** Tells the person of each concern that is due, and takes back the notices that no longer hold. */
export const raiseConcerns: Duty = (team, state) => {
  const concerns = concernsOf(state);
  for (const { at, ...notice } of concerns) {
    if (at <= state.now) team.tell(notice);
    else team.wake(at);
  }
  const isOver = ({ key, ticket = '' }: Notice): boolean => {
    if (key.startsWith(PREFIX)) return !concerns.some((concern) => concern.key === key);
    const entry = key.startsWith('unanswered:') && state.board.get(ticket);
    return entry ? !isUnfinished(entry) && !isOpenQuestion(entry) : false;
  };
  const over = [...state.history.notices.open.values()].filter(isOver);
  team.record(...over.map(({ key }) => ({ type: 'dismissed' as const, key })));
};
