import * as z from 'zod';
import { current, type Entry, isUnfinished } from '../../board/entry.ts';
import { requireTicket } from '../../board/lookup.ts';
import { isRun } from '../../board/system.ts';
import { describeChange, isClosed, observeLive } from '../../features/changes/index.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import { UserError } from '../../support/errors.ts';
import { defineCommand } from '../../team/command.ts';
import { ticketArgument } from '../../team/command-arguments.ts';
import { stopWork, taskAtWork } from '../../team/interrupt.ts';
import { nameOf, writeNote } from '../../team/notes.ts';
import { isPerson, sameAddress } from '../../tickets/address.ts';

export const cancel = defineCommand({
  name: 'cancel',
  summary: 'Call off a change, or a task and all below it. A role at work on one is stopped and told',
  where: 'server',
  input: z.object({
    ticket: ticketArgument,
    now: z.boolean().default(false).describe('interrupt even an agent that could be told at its next tool call'),
  }),
  positional: ['ticket'],
  async run({ ticket, now }, { project, team, caller }) {
    await observeLive(team);
    const state = team.refresh();
    const top = current(requireTicket(state.board, ticket));
    if (top.kind !== 'task') throw new UserError(`${top.id} is a ${top.kind}. Only a task can be cancelled.`);
    if (!isPerson(caller) && !sameAddress(top.ticket.from, caller)) {
      throw new UserError(`${top.id} is from ${top.ticket.from}. Only its sender or the person may cancel it.`);
    }
    const tasks = withAllBelow(top).filter(
      (task) => isUnfinished(task) || task.state === 'blocked' || (task === top && isOpenChange(top, state)),
    );
    if (tasks.length === 0)
      throw new UserError(
        `${top.id} is ${isRun(top) ? describeChange(top, state).state : top.state}, and nothing below it is open.`,
      );
    const runners = [...team.runners.values()].filter(({ role }) => role.id !== caller);
    const atWork = runners.filter((runner) => taskAtWork(runner, tasks, state));
    const cancelled = tasks.map(({ id }) => id);
    team.record({ type: 'cancelled', tickets: cancelled, by: caller });

    for (const { role } of runners) {
      const own = tasks.filter(({ holder }) => holder === role.id);
      const awaited = sameAddress(top.ticket.from, role.id) && own.length === 0 ? [top] : [];
      for (const about of [...own, ...awaited]) {
        const body = own.length > 0 ? 'Stop working on it, and leave the files as they are.' : 'No reply will come.';
        const title = `${nameOf(caller)} has cancelled ${about.ticket.seq}`;
        writeNote(project, { to: role.id, about, title, body });
      }
    }
    const stopped = await Promise.all(atWork.map((runner) => stopWork(team, runner, { now })));
    const ids = atWork.map(({ role }) => role.id);
    return {
      cancelled,
      interrupted: ids.filter((_, index) => stopped[index]),
      told: atWork.filter(({ view }) => view.stopping === 'message' && view.takesMessages).map(({ role }) => role.id),
    };
  },
  print: ({ cancelled, interrupted, told }) =>
    [
      ...cancelled.map((id) => `Cancelled ${id}`),
      ...interrupted.map((id) => `Interrupted ${id}`),
      ...told.map((id) => `${id} is told at its next tool call, and interrupted if it has not stopped in 30 s`),
    ].join('\n'),
});

/** A change whose steps have ended can still be called off, until it is merged. Its branch is kept. */
function isOpenChange(task: Entry, state: TeamState): boolean {
  return isRun(task) && !isClosed(describeChange(task, state));
}

function withAllBelow(task: Entry): Entry[] {
  return [task, ...task.children.flatMap(withAllBelow)];
}
