import type { RoleStatus } from '../../api/status.ts';

/** The roles that may fold, from the last. With nothing at work there is nobody to make room for. */
export function restingRoles(roles: RoleStatus[], shells: string[]): string[] {
  const resting = roles.filter(isResting).map(({ id }) => id);
  const hasWork = shells.length > 0 || roles.some((role) => role.state !== 'starting' && !isResting(role));
  return hasWork ? resting.reverse() : [];
}

export function isResting({ state, ticket }: RoleStatus): boolean {
  return (state === 'idle' && !ticket) || state === 'limited';
}
