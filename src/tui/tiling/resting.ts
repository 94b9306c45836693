import type { RoleStatus } from '../../api/status.ts';

/** The roles that may fold, the first to go first. With nothing at work, only those with no agent make room. */
export function restingRoles(roles: RoleStatus[], shells: string[]): string[] {
  const resting = roles.filter(isResting).reverse();
  const stopped = resting.filter(({ state }) => state === 'stopped');
  const hasWork = shells.length > 0 || roles.some((role) => role.state !== 'starting' && !isResting(role));
  return [...new Set([...stopped, ...(hasWork ? resting : [])])].map(({ id }) => id);
}

export function isResting({ state, ticket }: RoleStatus): boolean {
  return (state === 'idle' && !ticket) || state === 'limited' || state === 'stopped';
}
