import { type Entry, isUnfinished } from '../../board/entry.ts';
import type { History } from '../../board/history.ts';
import { stepMarkOf, tasksWithin, wordsOf } from '../../board/system.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import { logFault } from '../../support/log.ts';
import { stopWork, taskAtWork } from '../../team/interrupt.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { nameOf, quote, type SystemTicket, textOf, writeNote } from '../../team/notes.ts';
import { isPerson, isSystem, SYSTEM, sameAddress } from '../../tickets/address.ts';
import { titled } from '../../tickets/content.ts';
import type { Revision } from './events.ts';
import { WorkflowHistory } from './history.ts';
import { type Run, runOf } from './run.ts';

// A revision is asked for by a note on the request, so that it needs no server. The journal then says what it did.

export function revisionNote(
  request: Entry,
  {
    by,
    text,
    steps,
    update,
    quotes,
  }: Pick<Revision, 'by' | 'text' | 'update'> & { steps?: string[]; quotes?: string[] },
): SystemTicket {
  return {
    answers: request,
    from: by,
    to: SYSTEM,
    fields: { type: 'note', revises: true, steps: steps?.length ? steps : undefined, update, quotes },
    body: titled(`${update ? 'Update' : 'Revise'}: ${request.ticket.title}`, text),
  };
}

export function mayRevise(caller: string, request: Entry): boolean {
  return isPerson(caller) || isSystem(caller) || sameAddress(caller, request.ticket.from);
}

/** The oldest note that asks for a revision and that the server has yet to act on. */
export function unreadRevision(request: Entry, history: History): Entry | undefined {
  const known = history.of(WorkflowHistory).revisions.get(request.id);
  return request.replies.find(
    ({ id, ticket }) =>
      ticket.fields.revises === true && mayRevise(ticket.from, request) && !known?.some(({ note }) => note === id),
  );
}

/** Ends the round for a revision, and calls off the steps that are out. Returns whether there was one. */
export function acceptRevision(team: LiveTeam, state: TeamState, request: Entry): boolean {
  const note = unreadRevision(request, state.history);
  const run = note && runOf(request, state);
  if (!note || !run) return false;
  const { from: by, fields } = note.ticket;
  const text = textOf(note);
  const named = wordsOf(fields.steps);
  const stale = tasksWithin(request).filter(
    (task) => task !== request && (isUnfinished(task) || task.state === 'blocked'),
  );
  team.record(
    {
      type: 'revised',
      run: request.id,
      round: run.progress.round,
      note: note.id,
      by,
      text,
      steps: named.length > 0 ? named : buildersOf(run),
      ...(fields.update === true && { update: true as const }),
    },
    ...(request.state === 'cancelled' ? [{ type: 'uncancelled' as const, ticket: request.id }] : []),
    ...(stale.length > 0 ? [{ type: 'cancelled' as const, tickets: stale.map(({ id }) => id), by }] : []),
  );
  for (const [role, runner] of team.runners) {
    const about = taskAtWork(runner, stale, state);
    if (!about) continue;
    const title = `${nameOf(by)} has revised ${request.ticket.seq}`;
    const next = `Stop working on ${about.ticket.seq}, and leave the files as they are. The amended work comes as a new task.`;
    writeNote(state.project, { to: role, about, title, body: `${quote(text)}\n\n${next}` });
    stopWork(team, runner, { now: false }).catch(logFault);
  }
  return true;
}

/** Of the steps that have begun, those that failures go back to. If there are none, the first that has a role. */
export function buildersOf({ request, workflow }: Run): string[] {
  const begun = new Set(request.children.map((task) => stepMarkOf(task)?.step));
  const steps = workflow.steps.filter(({ id, role }) => role && begun.has(id));
  const targets = steps.filter(({ id }) => workflow.steps.some(({ on_fail }) => on_fail.includes(id)));
  if (targets.length > 0) return targets.map(({ id }) => id);
  // With no `on_fail` to go by, the first step is the safe choice: every later one runs again.
  return steps.slice(0, 1).map(({ id }) => id);
}
