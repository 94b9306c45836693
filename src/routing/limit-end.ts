import { resetTime } from '../agents/reset-time.ts';
import type { History } from '../board/history.ts';
import type { RoleView } from './plan-input.ts';

/** When a role's usage limit ends, if it is at one and its agent says so. */
export function limitEndsAt({ id, state, why, since }: RoleView, history: History): number | null {
  return state === 'limited' ? resetTime(why, since, history.roles.limitedSince.get(id) ?? since) : null;
}
