import type { Duty } from '../../team/live-team.ts';
import { noteToSender, quote } from '../../team/notes.ts';
import { isPerson, isSystem } from '../../tickets/address.ts';
import { ApprovalHistory } from './history.ts';
import { unacceptedSender } from './holds.ts';

/** Tells a role, once, that a task which it sent will not go out. */
export const tellOfRefusals: Duty = (team, state) => {
  for (const task of state.board.values()) {
    const { seq, from, archived } = task.ticket;
    if (task.kind !== 'task' || archived || isPerson(from) || isSystem(from)) continue;
    const held = task.state === 'open' && unacceptedSender(task, state);
    const rejection = state.history.of(ApprovalHistory).rejected.get(task.id);
    if (held) {
      const text = `${held.detail}. It goes out only if the person releases it. Ask one of those to hand out this work.`;
      team.postOnce(`held ${task.id}`, () => noteToSender(task, `${seq} is held`, text));
    } else if (rejection) {
      team.postOnce(`rejected ${task.id}`, () =>
        noteToSender(task, `The person rejected ${seq}`, quote(rejection.reason)),
      );
    }
  }
};
