import { randomUUID } from 'node:crypto';
import { isRefused } from '../agents/profile.ts';
import type { Submit } from '../api/host.ts';
import { type Entry, isCalledOff } from '../board/entry.ts';
import { hasReceived } from '../board/unread.ts';
import { instructionsFile } from '../config/instructions.ts';
import { ticketsSeenFrom } from '../config/schema/git.ts';
import type { TicketVersion } from '../journal/events/tickets.ts';
import { batchId, inReadingOrder } from '../routing/batch.ts';
import type { Delivery } from '../routing/plan.ts';
import type { TeamState } from '../routing/plan-input.ts';
import { promptFor } from '../routing/prompt.ts';
import { notReady } from '../routing/readiness.ts';
import { startsTurn } from '../routing/wants.ts';
import { messageOf } from '../support/errors.ts';
import { isBroadcast, isPerson } from '../tickets/address.ts';
import type { LiveTeam, Preparation } from './live-team.ts';
import { OutOfReach } from './machine.ts';
import type { RoleRunner } from './role-runner.ts';
import { memoFor, type ReceiptKind } from './submits.ts';

/** How long a role is left alone after a fault of ours, such as a full disk. */
const RETRY_MS = 3000;
/** The waits after prompts in a row that were not taken. The last is repeated, and the person is told. */
const BACK_OFF_MS = [0, 0, 500, 1000, 2000, 30_000];

interface Message extends Pick<Submit, 'prompt' | 'despite'> {
  /** Empty for a reminder. */
  tickets: TicketVersion[];
  batch?: string;
  receipt: ReceiptKind;
}

/** Carries out one delivery of the plan. The role takes nothing else meanwhile. */
export function dispatch(
  team: LiveTeam,
  runner: RoleRunner,
  pending: Delivery,
  preparations: Preparation[],
): Promise<void> {
  return occupy(team, runner, async () => {
    runner.taking = pending.entry.id;
    const lastTaken = runner.agent.state.taken?.id;
    try {
      for (const prepare of preparations) if (!(await prepare(team, runner, pending.entry))) return;
      await deliver(team, runner, pending, lastTaken);
    } catch (error) {
      if (!(error instanceof OutOfReach)) holdOff(team, runner, RETRY_MS, messageOf(error));
      throw error;
    } finally {
      runner.taking = null;
    }
  });
}

async function deliver(team: LiveTeam, runner: RoleRunner, delivery: Delivery, lastTaken?: string): Promise<void> {
  // The preparations took time, in which the person may have typed, paused or cancelled.
  await runner.agent.look();
  const state = team.store.getState();
  const role = runner.role.id;
  const { entry } = delivery;
  const now = { ...state, roles: [{ ...runner.view, delivering: false }], now: Date.now() };
  if (notReady(role, entry, now) || isCalledOff(state.board.get(entry.id))) return;
  // The plan, and any approval, was for the text as it stood then.
  if (state.board.get(entry.id)?.ticket.digest !== entry.ticket.digest) return;
  // An earlier prompt has been taken since the plan was made, and it may be this very ticket's.
  const { taken } = runner.agent.state;
  if (taken && taken.id !== lastTaken) return;

  if (entry.kind !== 'task' && hasReceived(state.history, entry, role)) return;

  const { state: shown } = runner.view;
  const { started, ...message } = compose(state, runner, delivery);
  runner.beginTurn(started, entry.kind === 'task' && isPerson(entry.ticket.from));
  await send(team, runner, {
    ...message,
    despite: shown === 'unknown' || isRefused(shown) ? shown : undefined,
    receipt: { type: 'delivered' },
  });
}

/** The prompt for a delivery, with its tickets in reading order. `started` are those that the turn is about. */
export function compose(
  { project, history }: TeamState,
  runner: RoleRunner,
  delivery: Delivery,
): Pick<Message, 'prompt' | 'tickets' | 'batch'> & { started: string[] } {
  const role = runner.role.id;
  // A note to DEV may have gone with a colleague's prompt since the plan was made.
  const isStillOurs = (entry: Entry): boolean =>
    !hasReceived(history, entry, role) &&
    (isBroadcast(entry.ticket.to) || (history.deliveries.holderOf(entry.id) ?? role) === role);
  const companions = delivery.with.filter(({ entry }) => isStillOurs(entry));
  const started = [delivery, ...companions.filter(({ entry }) => startsTurn(entry, role, history))];
  const entries = inReadingOrder(
    [delivery, ...companions].map(({ entry }) => entry),
    history,
  );
  const briefed = runner.profile.takesInstructions || history.deliveries.wasPrompted(role);
  return {
    started: started.map(({ entry }) => entry.id),
    tickets: entries.map(({ id, ticket }) => ({ id, digest: ticket.digest })),
    batch: entries.length > 1 ? batchId(entries) : undefined,
    prompt: promptFor({
      entries,
      role,
      resuming: started.some(({ resuming }) => resuming),
      cwd: ticketsSeenFrom(project, runner.role),
      roleFile: briefed ? null : instructionsFile(project, runner.role),
    }),
  };
}

/** Keeps a role from taking anything else while `work` runs. */
export async function occupy(team: LiveTeam, runner: RoleRunner, work: () => Promise<void>): Promise<void> {
  if (runner.delivering) return;
  runner.occupied = true;
  try {
    await work();
  } finally {
    runner.occupied = false;
    team.wake();
  }
}

/** Has a prompt typed, with the journal written before. `recordReceipt` writes the line after. */
export async function send(team: LiveTeam, runner: RoleRunner, message: Message): Promise<void> {
  const role = runner.role.id;
  const { tickets, batch, prompt, despite, receipt } = message;
  if (!team.recordFirst({ type: 'intent', role, tickets, prompt, batch })) {
    return holdOff(team, runner, RETRY_MS, 'the journal cannot be written');
  }
  const memo = memoFor(team.store.getState(), runner, tickets, receipt);
  const { outcome, misses } = await runner.agent.submit({ id: randomUUID(), prompt, despite, memo });
  if (outcome !== 'withheld' && outcome !== 'ignored') return;

  const tell = (text: string): void =>
    team.tell({ key: `${outcome}:${role}:${Date.now()}`, text, role, ticket: tickets.at(-1)?.id });
  if (outcome === 'ignored') {
    tell(`${role} did not take the prompt in its input box. Press Enter there, or clear it to have it typed again.`);
  }
  if (misses === BACK_OFF_MS.length) tell(`${role} keeps losing the prompts that are typed into it.`);
  const wait = BACK_OFF_MS[Math.min(misses, BACK_OFF_MS.length) - 1] ?? 0;
  if (wait > 0) holdOff(team, runner, wait, `${role} did not take the last prompt; it is typed again soon`);
}

function holdOff(team: LiveTeam, runner: RoleRunner, time: number, detail: string): void {
  runner.heldOff = { until: Date.now() + time, detail };
  // The team has only one wake-up timer, and an earlier request would replace this one.
  setTimeout(() => team.wake(), time + 1).unref();
}
