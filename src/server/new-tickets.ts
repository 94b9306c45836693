import { type Board, type Entry, isUnfinished } from '../board/entry.ts';
import { preexistingTickets } from '../board/preexisting-tickets.ts';
import type { JournalEvent } from '../journal/event.ts';
import type { TeamState } from '../routing/plan-input.ts';
import { localDate } from '../support/time.ts';
import type { Duty, LiveTeam } from '../team/live-team.ts';
import type { RoleRunner } from '../team/role-runner.ts';
import { isPerson, rolesFor } from '../tickets/address.ts';
import { retainNumber } from '../tickets/numbers.ts';
import { stateFolder } from '../tickets/state-folder.ts';

/** A ticket written this long after a role was last seen working is still part of that turn. */
const TURN_SLACK_MS = 2000;
const DAY_MS = 86_400_000;
const BATCH = 10_000;

/** On the first start in a folder, keeps what is already there from going out as new. */
export const notePreexistingTickets: Duty = (team, state) => {
  if (!state.history.tickets.started) team.record(preexistingTickets(state, state.now));
};

/** Journals each new ticket, which fixes their order, with the cause that only the running server can know. */
export function noteNewTickets(): Duty {
  let noted: Board | null = null;
  return (team, state) => {
    if (noted === state.board) return;
    noted = state.board;
    const roles = [...team.runners.keys()];
    const events: JournalEvent[] = [];
    for (const entry of state.board.values()) {
      if (state.history.tickets.seen.has(entry.id)) continue;
      const { from, to, archived, fields } = entry.ticket;
      // What the server or the person wrote in a role's name is no part of that role's turn.
      const senders =
        archived || fields.written_by ? [] : rolesFor(from, roles).flatMap((role) => team.runners.get(role) ?? []);
      const sender = senders.find(({ busySince }) => busySince !== null) ?? senders[0];
      const open = isPerson(to) && isUnfinished(entry) ? { open: true } : {};
      const key = typeof fields.key === 'string' ? { key: fields.key } : {};
      events.push({ type: 'seen', ticket: entry.id, ...open, ...key, ...(sender && causeOf(entry, sender, state)) });
    }
    recordInBatches(team, events);
  };
}

/** Keeps the numbers of tickets that were written by hand, or from a sandbox, from ever being given out again. */
export function retainNumbers(): Duty {
  let last: { board: Board; folder: string } | null = null;
  return (_, { board, project: { workspace }, now }) => {
    const folder = stateFolder(workspace);
    const before = last?.folder === folder ? last.board : null;
    if (before === board) return;
    // Numbers begin again each day, and the clock may go back past midnight.
    const since = localDate(now - DAY_MS);
    for (const { id, ticket } of board.values())
      if (ticket.date >= since && !before?.has(id)) retainNumber(workspace, ticket);
    last = { board, folder };
  };
}

/** In batches, since a spread call has a limit on its number of arguments. */
export function recordInBatches(team: LiveTeam, events: JournalEvent[]): void {
  for (let start = 0; start < events.length; start += BATCH) team.record(...events.slice(start, start + BATCH));
}

function causeOf(entry: Entry, sender: RoleRunner, { board }: TeamState): { parent?: string; beside?: string } {
  const { turn } = sender;
  const itsTurn =
    sender.busySince !== null ||
    sender.delivering ||
    turn.collected ||
    entry.ticket.created < sender.workedAt + TURN_SLACK_MS;
  if (!itsTurn || entry.kind !== 'task' || entry.ticket.supersedes) return {};
  const trigger = board.get(turn.tickets[0] ?? '');
  if (trigger?.kind === 'task') return { parent: trigger.id };
  // A reply leads to the task that it answers; an answer leads through the question to the sender's own task.
  const answered = trigger?.replyTo?.replyTo ?? trigger?.replyTo;
  if (answered?.holder === sender.role.id) return { parent: answered.id };
  if (answered) return answered.parent ? { parent: answered.parent.id } : { beside: answered.id };
  turn.firstTask ??= entry.id;
  return turn.firstTask === entry.id ? {} : { beside: turn.firstTask };
}
