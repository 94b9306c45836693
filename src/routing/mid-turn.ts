import type { PlanInput, Waiting } from './plan-input.ts';
import type { Pending } from './queue.ts';
import { wantOf } from './wants.ts';

/** The state of a message that should not wait for the end of a turn. `role` is set if it can be handed over now. */
export interface MidTurn {
  role: string | null;
  waiting: Waiting;
}

/** For the person's words to a role in a turn, and for the word that this turn's task is called off. Otherwise null. */
export function midTurnOf({ entry, candidates }: Pending, { roles, history }: PlanInput): MidTurn | null {
  const role = candidates.length === 1 ? roles.find(({ id }) => id === candidates[0]) : undefined;
  if (!role || (role.state !== 'working' && role.state !== 'asking')) return null;
  const { id, agent, state, stopping } = role;
  const want = wantOf(entry, id);
  const urgent = want === 'stop' ? stopping === 'message' : want === 'follow' && !history.roles.paused.has(id);
  // A message that is handed over as the turn is interrupted might never be acted on.
  if (!urgent || stopping === 'interrupt') return null;
  const now = state === 'asking' ? `${id} needs you` : `${id} is working`;
  // The same holds in a turn that has been told to stop, as it is interrupted if it goes on to follow the message.
  if (want === 'follow' && stopping === 'message') {
    const detail = `${now}, and gets this once it has stopped the work that was called off`;
    return { role: null, waiting: { reason: state, detail } };
  }
  if (role.takesMessages)
    return { role: id, waiting: { reason: state, detail: `${now}, and gets this at its next tool call` } };
  const detail = `${now}, and gets this when its turn ends, as ${agent} takes no message in mid-turn`;
  return { role: null, waiting: { reason: state, detail } };
}
