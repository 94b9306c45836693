import { isDeepStrictEqual } from 'node:util';
import type { RoleStatus } from '../../api/status.ts';
import * as threads from '../threads.ts';
import type { Ui, UiState } from '../ui.ts';
import { isResting, restingRoles } from './resting.ts';

/** Nothing moves until the person has left keys and mouse alone for this long. */
const HANDS_OFF_MS = 3000;
/** A role rests for a moment between two tickets, which is no reason to fold it. */
const REST_MS = 10_000;

type Room = Pick<UiState, 'resting' | 'zoomed' | 'zoomedFor'>;

/** Folds and unfolds roles as their work comes and goes, and ends the zoom for a dialog that has been answered. */
export function giveRoomToWork({ store, rpc }: Ui): void {
  const workedAt = new Map<string, number>();
  let timer: NodeJS.Timeout | undefined;
  let dueAt = Number.POSITIVE_INFINITY;
  const lookAgainIn = (ms: number): void => {
    if (Date.now() + ms >= dueAt) return;
    clearTimeout(timer);
    dueAt = Date.now() + ms;
    timer = setTimeout(() => void settle(), ms);
  };
  const wanted = ({ snapshot, shells, resting, folding, lastPane, zoomed, zoomedFor }: UiState): Room => {
    const restLeft = (id: string): number => (workedAt.get(id) ?? 0) + REST_MS - Date.now();
    const roles = snapshot.status.roles.map((role): RoleStatus => {
      if (!isResting(role) || restLeft(role.id) <= 0) return role;
      lookAgainIn(restLeft(role.id));
      return { ...role, state: 'working' };
    });
    const now = folding ? restingRoles(roles, shells).filter((id) => id !== lastPane) : [];
    const isAsking = snapshot.status.roles.some(({ id, state }) => id === zoomedFor && state === 'asking');
    return {
      // Those that are folded stay the first to fold.
      resting: [...new Set([...resting.filter((id) => now.includes(id)), ...now])],
      ...(zoomedFor && !isAsking ? { zoomed: false, zoomedFor: null } : { zoomed, zoomedFor }),
    };
  };
  const differs = (state: UiState): boolean => {
    const { resting, zoomed, zoomedFor } = state;
    return !isDeepStrictEqual(wanted(state), { resting, zoomed, zoomedFor });
  };
  const settle = async (): Promise<void> => {
    const quietFor = await rpc.sendRequest(threads.quietFor);
    dueAt = Number.POSITIVE_INFINITY;
    const state = store.getState();
    if (!differs(state)) return;
    if (state.dialog || state.copies[state.focus]) lookAgainIn(HANDS_OFF_MS);
    else if (quietFor < HANDS_OFF_MS) lookAgainIn(HANDS_OFF_MS - quietFor);
    else store.setState(wanted(state));
  };
  store.subscribe((state, before) => {
    for (const role of before.snapshot.status.roles)
      if (role.state !== 'starting' && !isResting(role)) workedAt.set(role.id, Date.now());
    if (differs(state)) lookAgainIn(0);
  });
}
