// The server's reports to the person of how a run ended, once they no longer hold.
import type { Attention, Status } from '../../api/status.ts';
import type { Entry } from '../../board/entry.ts';
import { isRun } from '../../board/system.ts';
import { awaitsPerson } from '../../board/unread.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import type { Duty } from '../../team/live-team.ts';
import { recordAsRead } from '../../team/read-receipt.ts';
import { isPerson, isSystem } from '../../tickets/address.ts';
import { describeChange } from '../changes/index.ts';
import { InboxHistory } from './history.ts';

/** How long a webhook has to tell of a run that merged its own work. */
const WEBHOOK_GRACE_MS = 24 * 60 * 60_000;

/** If this ticket is the server's report that a run has ended, that run. */
export function runEndedBy(entry: Entry | undefined): Entry | null {
  if (!entry?.replyTo || !isRun(entry.replyTo) || !isSystem(entry.ticket.from)) return null;
  return String(entry.ticket.fields.key).startsWith('outcome ') ? entry.replyTo : null;
}

/** `attention`, less each outcome that no longer holds: its change was merged, or ran again. */
export function withoutOldOutcomes({ board }: TeamState, { attention, changes }: Status): Attention[] {
  const states = new Map(changes.map(({ id, state }) => [id, state]));
  return attention.filter(({ kind, ticket }) => {
    const outcome = kind === 'ticket' ? board.get(ticket ?? '') : undefined;
    const run = runEndedBy(outcome);
    const state = states.get(run?.id ?? '');
    if (!run || !state) return true;
    if (latestOutcomeOf(run) !== outcome) return false;
    return state === 'merged' ? run.state !== 'done' : state === 'ready' || state === 'failed';
  });
}

/** Nobody can read what the inbox does not show, and a thread with an unread ticket never leaves the working set. */
export const readOldOutcomes: Duty = (team, state) => {
  const tickets = [...state.board.values()].filter((entry) => isOverForGood(entry, state));
  recordAsRead(team, tickets);
};

function isOverForGood(outcome: Entry, state: TeamState): boolean {
  const run = runEndedBy(outcome);
  if (!run || !awaitsPerson(state.history, outcome)) return false;
  if (latestOutcomeOf(run) !== outcome) return true;
  const change = describeChange(run, state);
  if (change.state === 'cancelled') return true;
  return change.state === 'merged' && run.state === 'done' && !isNewsForWebhooks(outcome, run, state);
}

/** A webhook tells of unread tickets. If the merge came first, the person has not heard of either. */
function isNewsForWebhooks({ ticket }: Entry, run: Entry, { project, history, now }: TeamState): boolean {
  if (project.config.notify.length === 0 || now > ticket.modified + WEBHOOK_GRACE_MS) return false;
  const merge = history.of(InboxHistory).endings.findLast((it) => 'change' in it && it.change === run.id);
  return merge !== undefined && merge.at <= ticket.modified;
}

/** A role that asked for the run gets an outcome of its own. */
function latestOutcomeOf(run: Entry): Entry | undefined {
  return run.replies.findLast((reply) => runEndedBy(reply) && isPerson(reply.ticket.to));
}
