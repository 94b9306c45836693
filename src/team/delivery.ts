import type { Entry } from '../board/entry.ts';
import { instructionsFile } from '../config/instructions.ts';
import { ticketsSeenFrom } from '../config/schema/git.ts';
import { type Submission, submitPrompt } from '../host/submit-prompt.ts';
import type { JournalEvent } from '../journal/event.ts';
import type { TicketVersion } from '../journal/events/tickets.ts';
import { promptFor } from '../routing/prompt.ts';
import type { Pending } from '../routing/queue.ts';
import { notReady } from '../routing/readiness.ts';
import { messageOf } from '../support/errors.ts';
import { isPerson, sameAddress } from '../tickets/address.ts';
import type { LiveTeam, Preparation } from './live-team.ts';
import type { RoleRunner } from './role-runner.ts';

/** Carries out one delivery of the plan. The role takes nothing else meanwhile. */
export function dispatch(
  team: LiveTeam,
  runner: RoleRunner,
  pending: Pending,
  preparations: Preparation[],
): Promise<void> {
  return occupy(team, runner, async () => {
    runner.taking = pending.entry.id;
    try {
      for (const prepare of preparations) if (!(await prepare(team, runner, pending.entry))) return;
      await deliver(team, runner, pending);
    } catch (error) {
      holdOff(team, runner, RETRY_MS, messageOf(error));
      throw error;
    } finally {
      runner.taking = null;
    }
  });
}

async function deliver(team: LiveTeam, runner: RoleRunner, { entry, resuming }: Pending): Promise<void> {
  const state = team.store.getState();
  const role = runner.role.id;
  const latest = (): Entry | undefined => team.store.getState().board.get(entry.id);
  const wanted = (): boolean => latest()?.state !== 'cancelled' && latest()?.state !== 'superseded';
  // The preparations took time, in which the person may have typed or paused.
  const now = { ...state, roles: [{ ...runner.view, delivering: false }], now: Date.now() };
  if (notReady(role, entry, now) || !wanted()) return;

  const briefed = runner.profile.takesInstructions || state.history.deliveries.wasPrompted(role);
  const roleFile = briefed ? null : instructionsFile(state.project, runner.role);
  const tickets = [{ id: entry.id, digest: entry.ticket.digest }];
  const { state: shown } = runner.view;
  runner.beginTurn([entry.id], entry.kind === 'task' && isPerson(entry.ticket.from));
  await send(team, runner, {
    tickets,
    prompt: promptFor({ entry, resuming, cwd: ticketsSeenFrom(state.project, runner.role), roleFile }),
    despite: shown === 'unknown' || shown === 'limited' ? shown : undefined,
    wanted,
    answered: () => repliesFrom(role, latest()) > repliesFrom(role, entry),
    receipt: (receipt) => ({ type: 'delivered', role, tickets, receipt }),
  });
}

function repliesFrom(role: string, entry: Entry | undefined): number {
  return entry?.replies.filter(({ ticket }) => sameAddress(ticket.from, role)).length ?? 0;
}

/** How long a role is left alone after a fault of ours, such as a full disk. */
const RETRY_MS = 3000;
/** The waits after prompts in a row that were not taken. The last is repeated, and the person is told. */
const BACK_OFF_MS = [0, 0, 500, 1000, 2000, 30_000];

export interface Message extends Omit<Submission, 'wanted'>, Partial<Pick<Submission, 'wanted'>> {
  tickets: TicketVersion[];
  /** What the journal gets once the prompt has been taken. */
  receipt(kind: 'verified' | 'unverified'): JournalEvent;
}

/** Keeps a role from taking anything else while `work` runs. */
export async function occupy(team: LiveTeam, runner: RoleRunner, work: () => Promise<void>): Promise<void> {
  if (runner.delivering) return;
  runner.delivering = true;
  try {
    await work();
  } finally {
    runner.delivering = false;
    runner.look();
    team.wake();
  }
}

/** Types a prompt, with the journal written before and after. */
export async function send(team: LiveTeam, runner: RoleRunner, message: Message): Promise<void> {
  const role = runner.role.id;
  const { tickets, prompt } = message;
  if (!team.recordFirst({ type: 'intent', role, tickets, prompt })) {
    return holdOff(team, runner, RETRY_MS, 'the journal cannot be written');
  }
  const { pausedAt, paused } = team.store.getState().history.roles;
  const earlierPause = pausedAt.get(role);
  const wanted = (): boolean =>
    (!paused.has(role) || pausedAt.get(role) === earlierPause) && (message.wanted?.() ?? true);
  const taken = (kind: 'verified' | 'unverified'): void => {
    runner.unsent = null;
    runner.misses = 0;
    team.record(message.receipt(kind));
  };

  const outcome = await submitPrompt(runner, { ...message, wanted });
  if (outcome === 'verified' || outcome === 'unverified') return taken(outcome);
  if (runner.unsent && runner.lastPrompt === prompt) runner.unsent.onSubmitted = () => taken('unverified');
  const tell = (text: string): void =>
    team.tell({ key: `${outcome}:${role}:${Date.now()}`, text, role, ticket: tickets[0]?.id });
  if (outcome === 'ignored') {
    // From here on the text counts as a draft, so that we stop pressing Enter.
    runner.lastPrompt = '';
    runner.unsent?.awaitOurEnter();
    tell(`${role} did not take the prompt in its input box. Press Enter there, or clear it to have it typed again.`);
  }
  const wait = BACK_OFF_MS[Math.min(runner.misses++, BACK_OFF_MS.length - 1)] ?? 0;
  if (runner.misses === BACK_OFF_MS.length) tell(`${role} keeps losing the prompts that are typed into it.`);
  if (wait > 0) holdOff(team, runner, wait, `${role} did not take the last prompt; it is typed again soon`);
}

function holdOff(team: LiveTeam, runner: RoleRunner, time: number, detail: string): void {
  runner.heldOff = { until: Date.now() + time, detail };
  // The team has one alarm, and an earlier one would take this one's place.
  setTimeout(() => team.wake(), time + 1).unref();
}
