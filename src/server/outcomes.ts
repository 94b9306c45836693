import { relative } from 'node:path';
import { type Entry, isUnfinished } from '../board/entry.ts';
import { hasMovedOn } from '../board/outcomes.ts';
import { claimOf } from '../board/rulings.ts';
import { outcomeOf } from '../board/state.ts';
import { isKnownToGit } from '../git/known-content.ts';
import type { JournalEvent } from '../journal/event.ts';
import type { Outcome } from '../journal/events/tickets.ts';
import type { TeamState } from '../routing/plan-input.ts';
import type { Duty } from '../team/live-team.ts';
import { recordInBatches } from './new-tickets.ts';

/** Journals how each task ended, and decides whether a later change to its files opens it again. */
export const noteOutcomes: Duty = (team, state) => {
  const events: JournalEvent[] = [];
  for (const task of state.board.values()) if (task.kind === 'task') events.push(...changeOf(task, state));
  recordInBatches(team, events);
};

function changeOf(task: Entry, state: TeamState): JournalEvent[] {
  const known = state.history.tickets.outcomes.get(task.id);
  const isOpen = isUnfinished(task) || task.pending !== null;
  if (known && !hasMovedOn(task, known, state.history)) {
    const evidence = state.board.get(known.by);
    const proof = evidence?.ticket.digest;
    if (known.reverted ? proof === known.proof : !evidence && task.ticket.digest === known.digest) return [];
    const isUndone = isOpen || (evidence === task && isOpenByItsFiles(task));
    if (isUndone) return afterUndoing(task, known, evidence ?? task, state);
    if (!evidence) return [];
  }
  if (isOpen) return known ? [{ type: 'continuing', ticket: task.id }] : [];
  // It was cancelled or rejected, say, which the journal has already.
  if (!task.state || isOpenByItsFiles(task)) return [];

  const { id: by, ticket } = task.successor ?? claimOf(task);
  const { state: ended, verdict } = task;
  if (known?.by === by && known.proof === ticket.digest && known.state === ended && known.digest === task.ticket.digest)
    return [];
  return [
    { type: 'ended', ticket: task.id, state: ended, verdict, digest: task.ticket.digest, by, proof: ticket.digest },
  ];
}

/** `file` is the task, or the reply that ended it, and no longer says that the task is over. */
function afterUndoing(task: Entry, known: Outcome, file: Entry, { project, now }: TeamState): JournalEvent[] {
  const { path, digest, completeAt } = file.ticket;
  const wasRewritten = file === task || digest !== known.proof;
  if (wasRewritten && isKnownToGit(path)) {
    const text = `git has set ${relative(project.root, path)} back. ${task.ticket.seq} stays ${known.state}. To have it done again, edit it.`;
    const { state, verdict } = known;
    const outcome = { ticket: task.id, state, verdict, digest: task.ticket.digest, by: file.id, proof: digest };
    return [
      { type: 'ended', ...outcome, reverted: true },
      { type: 'notice', key: `reverted:${task.id}`, text, ticket: task.id },
    ];
  }
  if (file !== task) return [{ type: 'continuing', ticket: task.id }];
  return now < completeAt ? [] : [{ type: 'reopened', ticket: task.id }];
}

function isOpenByItsFiles(task: Entry): boolean {
  return isUnfinished({ ...task, ...outcomeOf(task) });
}
