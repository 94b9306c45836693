import { circlesIn, isDeadEnd, unmetBy } from '../board/dependencies.ts';
import type { Entry } from '../board/entry.ts';
import { shortForm } from '../board/lookup.ts';
import { isSystem } from '../tickets/address.ts';
import type { PlanInput, Waiting } from './plan-input.ts';
import { missingRules } from './rules.ts';

/** A reason that lies with the ticket itself, whoever is to take it. */
export type Hold = (entry: Entry, input: PlanInput) => Waiting | null;

const stillBeingWritten: Hold = ({ id, kind, ticket, settled }, { history, roles, now }) => {
  // Our own notes are written whole, and must not miss the prompt that they belong with.
  const isWhole = now >= ticket.completeAt || (kind !== 'task' && isSystem(ticket.from));
  // One that came in the middle of a round has yet to be put under its rules, such as an approval.
  const isKnown = roles.length === 0 || history.tickets.seen.has(id);
  return settled && isWhole && isKnown ? null : { reason: 'working', detail: `${ticket.from} may still be writing it` };
};

const heldAtFirstStart: Hold = (entry, { history }) =>
  history.tickets.held.has(entry.id) && !history.tickets.released.has(entry.id)
    ? { reason: 'held', detail: `from before the first start; agentteam release ${shortForm(entry)} sends it` }
    : null;

const unknownRules: Hold = (entry, input) => {
  const detail = missingRules(entry, input);
  return detail ? { reason: 'held', detail } : null;
};

const unmetDependency: Hold = (entry, input) => {
  const wait = dependencyOf(entry, input);
  return wait && { reason: 'dependency', detail: wait.detail };
};

/** What an undelivered task waits for, and whether only the person can end that wait. */
export function dependencyOf(entry: Entry, { board, history }: PlanInput): { detail: string; stuck: boolean } | null {
  if (entry.holder || history.tickets.released.has(entry.id)) return null;
  const { seen, outcomes } = history.tickets;
  const deleted = entry.ticket.dependsOn.find(
    (id) => !board.has(id) && seen.has(id) && outcomes.get(id)?.state !== 'done',
  );
  if (deleted && entry.kind === 'task') return { detail: `waits for ${deleted}, which was deleted`, stuck: true };
  const unmet = unmetBy(entry);
  const dead = unmet.find(isDeadEnd);
  if (dead)
    return {
      detail: `waits for ${dead.ticket.seq}, which is ${dead.state === 'done' ? 'blocked' : dead.state}`,
      stuck: true,
    };
  const circle = unmet.find((task) => circlesIn(board).has(entry) && circlesIn(board).has(task));
  if (circle) return { detail: `waits for ${circle.ticket.seq}, which waits for it in turn (a cycle)`, stuck: true };
  return unmet[0] ? { detail: `waits for ${unmet[0].ticket.seq}`, stuck: false } : null;
}

/** The holds that the ticket protocol itself brings. */
export const TICKET_HOLDS: Hold[] = [stillBeingWritten, heldAtFirstStart, unknownRules, unmetDependency];
