import { setTimeout as sleep } from 'node:timers/promises';
import type { Entry } from '../../board/entry.ts';
import type { Preparation } from '../../team/live-team.ts';
import type { RoleRunner } from '../../team/role-runner.ts';
import { lockBetween, needsLock } from './holds.ts';

const RETRY_MS = 50;

/** A task holds its locks once it has a holder. Until then, this keeps two that go out in one round apart. */
export function claimFiles(): Preparation {
  const claims = new Map<string, Entry>();
  return async (team, runner, entry) => {
    const isRival = (other: RoleRunner): boolean => {
      const claim = other !== runner && other.delivering && claims.get(other.role.id);
      return Boolean(claim && lockBetween(claim, entry));
    };
    claims.delete(runner.role.id);
    if (needsLock(entry, team.store.getState().history.tickets.released) && [...team.runners.values()].some(isRival)) {
      await sleep(RETRY_MS);
      return false;
    }
    if (entry.kind === 'task') claims.set(runner.role.id, entry);
    return true;
  };
}
