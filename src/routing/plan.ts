import type { Entry } from '../board/entry.ts';
import { roleIds } from '../config/project.ts';
import { suggest } from '../support/text.ts';
import { companionsOf } from './batch.ts';
import { currentTasks } from './current-tasks.ts';
import { type Hold, TICKET_HOLDS } from './holds.ts';
import { midTurnOf } from './mid-turn.ts';
import { type PlanInput, TYPING_GRACE_MS, type Waiting } from './plan-input.ts';
import { Demand } from './pools.ts';
import { type Pending, pendingTickets } from './queue.ts';
import { notReady } from './readiness.ts';
import { startsTurn } from './wants.ts';

/** One prompt: the ticket that it is for, and the replies and notes that go with it. */
export interface Delivery extends Pending {
  with: Pending[];
}

export interface Plan {
  /** What each ready role gets now. */
  deliveries: Map<string, Delivery>;
  /** What each role in a turn is to get at its next tool call. These are in `waiting` too, until it has. */
  midTurn: Map<string, Entry[]>;
  /** The stopped roles that work is waiting for. */
  starts: string[];
  /** The roles that are out of reach, and that a task waits for because no other is spare. */
  missed: ReadonlySet<string>;
  /** Why each other undelivered ticket waits, by id. */
  waiting: Map<string, Waiting>;
  /** When the passing of time alone could change this plan. */
  wakeAt: number;
}

/** Decides who gets what next. Every undelivered ticket ends up either in `deliveries` or in `waiting`. */
export function plan(input: PlanInput, holds: readonly Hold[]): Plan {
  const tasksInHand = currentTasks(input);
  const deliveries = new Map<string, Delivery>();
  const midTurn = new Map<string, Entry[]>();
  const undelivered = new Map<Pending, Waiting>();
  const unheldMessages = new Set<Pending>();
  const demand = new Demand(input, tasksInHand);

  const obstacle = (role: string, entry: Entry): Waiting | null => {
    const taskInHand =
      entry.kind === 'task' && !input.history.tickets.released.has(entry.id) ? tasksInHand.get(role) : null;
    const other =
      deliveries.get(role)?.entry ?? (entry.holder || taskInHand?.id === entry.continues ? null : taskInHand);
    return (
      notReady(role, entry, input) ?? (other ? { reason: 'busy', detail: `${role} is on ${other.ticket.seq}` } : null)
    );
  };

  for (const pending of pendingTickets(input, tasksInHand)) {
    const { entry } = pending;
    const candidates = stillOpenTo(pending, input);
    const [first] = candidates;
    const hold = first ? firstHold([...TICKET_HOLDS, ...holds], entry, input) : nobody(entry, input);
    const urgent = hold ? null : midTurnOf(pending, input);
    const kept = hold ?? urgent?.waiting ?? forNextPrompt(entry, first ?? '', input);
    const free = kept ? undefined : candidates.find((role) => !obstacle(role, entry));
    const awaited = free || kept ? undefined : demand.waitFor(entry, candidates);
    const reason = free ? null : (kept ?? obstacle(awaited ?? first ?? '', entry));
    if (free) deliveries.set(free, { ...pending, with: [] });
    if (urgent?.role) midTurn.set(urgent.role, [...(midTurn.get(urgent.role) ?? []), entry]);
    if (reason) undelivered.set(pending, reason);
    if (reason && !hold && entry.kind !== 'task') unheldMessages.add(pending);
  }
  for (const [role, delivery] of deliveries) {
    if (takesOneAtATime(role, input)) continue;
    delivery.with = companionsOf(delivery.entry, role, [...unheldMessages], input.history);
    for (const companion of delivery.with) for (const rest of [undelivered, unheldMessages]) rest.delete(companion);
  }

  const waiting = new Map<string, Waiting>();
  for (const [{ entry }, reason] of undelivered) if (!waiting.has(entry.id)) waiting.set(entry.id, reason);
  for (const { id, pending } of input.board.values()) if (pending) waiting.set(id, pending);
  for (const { id, state } of input.roles) {
    const taskInHand = state === 'unreachable' && tasksInHand.get(id);
    if (taskInHand) waiting.set(taskInHand.id, { reason: state, detail: `${id} is out of reach` });
  }
  return { deliveries, midTurn, starts: demand.starts, missed: demand.missed, waiting, wakeAt: nextChange(input) };
}

function forNextPrompt(entry: Entry, role: string, input: PlanInput): Waiting | null {
  if (startsTurn(entry, role, input.history) || takesOneAtATime(role, input)) return null;
  return { reason: 'next-prompt', detail: `needs no action, so it goes with ${role}'s next prompt` };
}

/** A role with no pane spends no turn on a ticket that it collects. */
function takesOneAtATime(role: string, { roles, collectsBatch }: PlanInput): boolean {
  return !collectsBatch && roles.some(({ id, collects }) => id === role && collects);
}

function firstHold(holds: Hold[], entry: Entry, input: PlanInput): Waiting | null {
  for (const hold of holds) {
    const waiting = hold(entry, input);
    if (waiting) return waiting;
  }
  return null;
}

/** A ticket for `DEV` is DEV01's from the moment that we begin to prepare it there. */
function stillOpenTo({ entry, candidates }: Pending, { roles }: PlanInput): string[] {
  const taker = roles.find(({ id, taking }) => taking === entry.id && candidates.includes(id));
  return taker ? [taker.id] : candidates;
}

function nobody({ ticket, holder }: Entry, { project }: PlanInput): Waiting {
  const role = holder ?? ticket.to;
  return { reason: 'no-role', detail: `there is no role ${role}. ${suggest(role, roleIds(project))}` };
}

function nextChange({ board, roles, now }: PlanInput): number {
  let soonest = Number.POSITIVE_INFINITY;
  const consider = (time: number): void => {
    if (time > now && time < soonest) soonest = time;
  };
  for (const { typedAt } of roles) consider(typedAt + TYPING_GRACE_MS);
  for (const { ticket } of board.values()) consider(ticket.completeAt);
  return soonest;
}
