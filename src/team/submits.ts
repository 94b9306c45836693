// A prompt outlives the server that asked for it. All that is needed to follow it travels with it to the host, as its
// memo, so the server that sent it and one that finds it there do exactly the same.
import type { Submit } from '../api/host.ts';
import { isCalledOff } from '../board/entry.ts';
import type { TicketVersion } from '../journal/events/tickets.ts';
import type { TeamState } from '../routing/plan-input.ts';
import { sameAddress } from '../tickets/address.ts';
import type { LiveTeam } from './live-team.ts';
import type { RoleRunner, Turn } from './role-runner.ts';

/** Which event the journal gets once a prompt has been taken. */
export type ReceiptKind = { type: 'delivered' | 'continued' } | { type: 'nudged'; ticket: string };

/** A later release may read this from a running host, so fields may be added but not changed. */
interface Memo {
  tickets: TicketVersion[];
  receipt: ReceiptKind;
  turn: Turn;
  /** The role's latest pause when the prompt was sent. A later one withdraws it. */
  pausedAt?: number;
  /** How many replies the role had written to these tickets by then. */
  replies: number;
}

export function memoFor(state: TeamState, runner: RoleRunner, tickets: TicketVersion[], receipt: ReceiptKind): Memo {
  const role = runner.role.id;
  const pausedAt = state.history.roles.pausedAt.get(role);
  return { tickets, receipt, turn: runner.turn, pausedAt, replies: repliesFrom(role, tickets, state) };
}

/** Journals the last prompt that a role took, unless the journal has it already. */
export function recordReceipt(team: LiveTeam, runner: RoleRunner): void {
  const role = runner.role.id;
  const { taken } = runner.agent.state;
  if (!taken || team.store.getState().history.deliveries.lastSubmit.get(role) === taken.id) return;
  const { tickets, receipt } = memoOf(taken);
  const common = { role, submit: taken.id };
  if (receipt.type === 'nudged') team.record({ ...receipt, ...common });
  else if (receipt.type === 'continued') team.record({ type: 'continued', ...common });
  else team.record({ type: 'delivered', ...common, tickets, receipt: taken.receipt });
}

/** Takes up the turn that a role was in when the last server ended. */
export function adoptTurn(runner: RoleRunner): void {
  const { submitting, taken } = runner.agent.state;
  const submit = submitting ?? taken;
  if (!submit) return;
  const { tickets, byPerson, beganAt } = memoOf(submit).turn;
  runner.beginTurn(tickets, byPerson, beganAt);
}

/** Tells the host of each prompt that it is typing and that has been called off, or answered already. */
export function followSubmits(team: LiveTeam, state: TeamState): void {
  for (const [role, { agent }] of team.runners) {
    const { submitting } = agent.state;
    if (!submitting) continue;
    const { tickets, pausedAt, replies } = memoOf(submitting);
    const { roles } = state.history;
    const pausedSince = roles.paused.has(role) && roles.pausedAt.get(role) !== pausedAt;
    if (pausedSince || tickets.some(({ id }) => isCalledOff(state.board.get(id)))) {
      agent.sendNews(submitting.id, 'withdrawn');
    }
    if (repliesFrom(role, tickets, state) > replies) agent.sendNews(submitting.id, 'answered');
  }
}

function memoOf({ memo }: Submit): Memo {
  return memo as Memo;
}

function repliesFrom(role: string, tickets: TicketVersion[], { board }: TeamState): number {
  const replies = tickets.flatMap(({ id }) => board.get(id)?.replies ?? []);
  return replies.filter(({ ticket }) => sameAddress(ticket.from, role)).length;
}
