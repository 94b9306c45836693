import { isRefused, type RoleState } from '../agents/profile.ts';
import type { Entry } from '../board/entry.ts';
import { past } from '../support/time.ts';
import { type PlanInput, type RoleView, TYPING_GRACE_MS, type Waiting } from './plan-input.ts';

/** The longest wait before a prompt that failed is tried again. */
const LONGEST_HOLD_MS = 60_000;

const PHRASES: Record<Exclude<RoleState, 'idle'>, string> = {
  starting: 'is starting',
  working: 'is working',
  asking: 'needs you',
  limited: 'is at its usage limit',
  error: 'met an error, and is being asked to try again',
  unknown: 'shows a screen that cannot be read; release sends it anyway',
  exited: 'has exited',
  stopped: 'is stopped until there is work for it',
  unreachable: 'is out of reach',
};

/**
 * Why a role cannot take a ticket now, or null if it can. A release gets a ticket past the pause, the limit or the
 * unreadable screen that the person saw when they gave it, and past no later one.
 */
export function notReady(id: string, entry: Entry, { roles, history, now, collector }: PlanInput): Waiting | null {
  const role = roles.find((view) => view.id === id);
  if (!role) return { reason: 'down', detail: 'the server does not answer' };
  const releasedAt = history.deliveries.releasedAt.get(entry.id) ?? -1;
  if (history.roles.paused.has(id) && (releasedAt < 0 || !history.roles.releasedInPause.get(id)?.has(entry.id))) {
    return { reason: 'paused', detail: `${id} is paused` };
  }
  if (role.collects && collector !== id) return { reason: 'external', detail: `${id} has yet to collect it` };
  const forced = (role.state === 'unknown' || isRefused(role.state)) && releasedAt > past(role.since, now);
  if (role.state !== 'idle' && !forced) return { reason: role.state, detail: `${id} ${PHRASES[role.state]}` };
  return boxTaken(role, now);
}

/** Why a role's input box is not ours to type in now, or null if it is. */
export function boxTaken(
  { id, delivering, preparing, draft, typedAt, heldOff }: RoleView,
  now: number,
): Waiting | null {
  if (delivering)
    return { reason: 'busy', detail: preparing ? `${id} waits while ${preparing}` : `${id} is taking a prompt` };
  if (draft) return { reason: 'draft', detail: `${id} has unsent text in its input box` };
  if (now < past(typedAt, now) + TYPING_GRACE_MS) return { reason: 'draft', detail: `someone is typing in ${id}` };
  return heldOff && now < past(heldOff.until, now + LONGEST_HOLD_MS)
    ? { reason: 'held', detail: heldOff.detail }
    : null;
}
