import { isOpenQuestion, isUnfinished } from '../../board/entry.ts';
import type { Notice } from '../../journal/events/notices.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import type { RoleView, TeamState } from '../../routing/plan-input.ts';
import { pendingTickets } from '../../routing/queue.ts';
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
    const concern = concernAbout(role, input);
    return concern ? { ...concern, key: PREFIX + concern.key, role: role.id } : [];
  });
}

function concernAbout(role: RoleView, input: TeamState): Concern | null {
  const { id, state, since, outputAt } = role;
  const { limits } = input.project.config;
  const away = Math.min(AWAY_AFTER_MS, limits.nudge_after);
  const limitedSince = input.history.roles.limitedSince.get(id);
  if (limitedSince !== undefined) {
    const text = `${id} is at its usage limit. It keeps its tickets, and goes on when it can.`;
    return { key: `limit:${id}:${limitedSince}`, text, at: limitedSince };
  }
  if (state === 'working') {
    const text = `${id} is working, but has printed nothing for a long time. It may have stalled.`;
    return { key: `stall:${id}:${outputAt}`, text, at: outputAt + limits.stall };
  }
  if (state === 'unknown') return unreadable(role, input, away);
  if (role.draft || role.delivering || !askedThePerson(role, input)) return null;
  const text = `${id} ended its turn without writing a ticket. It has probably asked you something.`;
  const at = Math.max(since, role.personsTurnAt ?? 0) + away;
  return { key: `asked:${id}:${role.personsTurnAt}`, text, at };
}

function unreadable({ id, since, typedAt }: RoleView, input: TeamState, away: number): Concern | null {
  const held = pendingTickets(input, currentTasks(input)).find(
    ({ entry, candidates }) => candidates[0] === id && input.waiting.get(entry.id)?.reason === 'unknown',
  )?.entry;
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
