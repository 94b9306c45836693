import * as z from 'zod';
import { callCommand, connect } from '../../api/client.ts';
import { type Board, current, type Entry, isUnfinished } from '../../board/entry.ts';
import { requireTicket } from '../../board/lookup.ts';
import type { Records } from '../../board/records.ts';
import { type Project, roleIds } from '../../config/project.ts';
import { FEATURES } from '../../features/all.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import { UserError } from '../../support/errors.ts';
import { defineCommand } from '../../team/command.ts';
import { type Sent, sent } from '../../team/command-arguments.ts';
import { handover, withoutRepairs } from '../../team/handover.ts';
import { writeNote } from '../../team/notes.ts';
import { sameAddress } from '../../tickets/address.ts';
import { titled } from '../../tickets/content.ts';
import { fieldKey } from '../../tickets/front-matter.ts';
import { writeTicket } from '../../tickets/write.ts';
import { requireRecipient } from './source.ts';

/** Front matter that is about the old ticket and not about the work. */
const NOT_INHERITED = 'status verdict result type kind to recipient task_id created created_at date'.split(' ');

export const reassign = defineCommand({
  name: 'reassign',
  summary: "Give a task, or all of a role's unfinished tasks, to another role",
  where: 'files',
  input: z.object({
    what: z.string().describe('a ticket or a role'),
    to: z.string().describe('the role that takes over'),
  }),
  positional: ['what'],
  async run({ what, to: address }, { project, records, caller }) {
    const to = requireRecipient(project, address);
    const before = records();
    const tasks = chosen(project, before.board, what);
    const same = tasks.find((task) => sameAddress(assignee(task), to));
    if (same) throw new UserError(`${same.id} is with ${to} already.`);
    await stopWork(project, before, tasks, caller);
    const moves = await Promise.all(
      tasks.map(async (task) => ({ task, text: await handover({ ...before, project }, task, FEATURES) })),
    );
    // Reading the changes took time, in which a task may have been answered or given to another.
    const { board } = records();
    const overtaken = tasks.find(({ id, state }) => state !== 'open' && board.get(id)?.state !== state);
    if (overtaken) throw new UserError(`${overtaken.id} has just changed its state. Nothing was reassigned.`);
    return moves.map(({ task, text }) => ({
      ...supersede(project, board.get(task.id) ?? task, to, text),
      supersedes: task.id,
    }));
  },
  print: (moves) => moves.map(({ supersedes, id }) => `${supersedes} is now ${id}`).join('\n'),
});

function assignee(task: Entry): string {
  return task.holder ?? task.ticket.to;
}

function chosen(project: Project, board: Board, what: string): Entry[] {
  const ofRole = [...board.values()].filter((task) => isUnfinished(task) && sameAddress(assignee(task), what));
  if (ofRole.length > 0) return withoutRepairs(ofRole);
  if (roleIds(project).some((id) => sameAddress(id, what))) throw new UserError(`${what} has no unfinished task.`);
  const task = current(requireTicket(board, what));
  if (task.kind !== 'task') throw new UserError(`${task.id} is a ${task.kind}. Only a task can be reassigned.`);
  if (task.state === 'done') throw new UserError(`${task.id} is done. Send a new task instead.`);
  return [task];
}

/** Two roles must not edit for one task at once, and the old one reads its note only when it is at rest. */
async function stopWork(project: Project, records: Records, tasks: Entry[], caller: string): Promise<void> {
  const atWork = [...currentTasks(records)].filter(
    ([role, taskInHand]) =>
      role !== caller && tasks.some(({ id }) => id === taskInHand.id || id === taskInHand.continues),
  );
  if (atWork.length === 0) return;
  // A sandbox may keep us from the server, and a dialog takes no interrupt. The note alone must do then.
  const client = await connect(project.root).catch(() => null);
  if (!client) return;
  await Promise.allSettled(atWork.map(([role]) => callCommand(client, 'interrupt', { role }, caller)));
  client.close();
}

function supersede(project: Project, task: Entry, to: string, handoverText: string): Sent {
  const { ticket, holder } = task;
  // Its old status would close the new ticket at once, so the text is quoted and those fields are dropped.
  const fields = {
    ...Object.fromEntries(Object.entries(ticket.fields).filter(([key]) => !NOT_INHERITED.includes(fieldKey(key)))),
    type: 'task',
    parent: task.parent?.id,
    supersedes: task.id,
    // A bare number would mean another task on another day.
    ...(task.dependencies.length > 0 && { depends_on: task.dependencies.map(({ id }) => id), blocked_by: undefined }),
  };
  const text = ticket.status ? titled(ticket.title, ticket.body.trim().replace(/^/gm, '> ')) : ticket.body.trimEnd();
  const body = `${text}\n\n${handoverText}`;
  const written = writeTicket(project.workspace, { from: ticket.from, to, fields, body });
  if (holder && isUnfinished(task)) {
    writeNote(project, {
      to: holder,
      about: task,
      title: `${ticket.seq} now belongs to ${to}`,
      body: 'Stop working on it, and leave the files as they are.',
    });
  }
  return sent(project, written);
}
