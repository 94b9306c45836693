// The server's side of messages in mid-turn. The host holds one ready, and says when the agent has taken it.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Offer } from '../api/host.ts';
import type { Entry } from '../board/entry.ts';
import { ticketsSeenFrom } from '../config/schema/git.ts';
import type { TicketVersion } from '../journal/events/tickets.ts';
import type { TeamState } from '../routing/plan-input.ts';
import { ticketsAsText } from '../routing/ticket-text.ts';
import { oneLine } from '../support/text.ts';
import type { LiveTeam } from './live-team.ts';
import type { RoleRunner } from './role-runner.ts';

/** Claude cuts what a hook adds at 10,000 characters. With their headings, these stay below that. */
const MAX_TICKETS = 8;
const MAX_TEXT = 6000;

/** The role's instructions name these words, so that it does not take the message for part of a tool's output. */
const OPENING = 'agentteam has a message for you that cannot wait for the end of your turn.';

/** A later release may read this from a running host, so fields may be added but not changed. */
interface Memo {
  tickets: TicketVersion[];
}

/** Has each host hold ready what the plan has for a role's next tool call, and nothing else. */
export function offerMessages(team: LiveTeam, state: TeamState, planned: ReadonlyMap<string, Entry[]>): void {
  for (const [role, runner] of team.runners) {
    const { mailbox } = runner.agent.state;
    const entries = planned.get(role)?.slice(0, MAX_TICKETS) ?? [];
    const tickets = entries.map(({ id, ticket }) => ({ id, digest: ticket.digest }));
    if (!mailbox?.open || isDeepStrictEqual(tickets, ticketsOf(mailbox.offered))) continue;
    const text = ticketsAsText(entries, role, ticketsSeenFrom(state.project, runner.role), MAX_TEXT);
    const summary = `agentteam delivered: ${entries.map(({ ticket }) => oneLine(ticket.title)).join('; ')}`;
    const offer = { id: randomUUID(), text: `${OPENING}\n\n${text}`, summary, memo: { tickets } satisfies Memo };
    team.inBackground(`hand ${role} a message`, () => runner.agent.offer(tickets.length > 0 ? offer : null));
  }
}

/** Journals the last message that a role took in mid-turn, unless the journal has it already. */
export function recordHeard(team: LiveTeam, runner: RoleRunner): void {
  const role = runner.role.id;
  const heard = runner.agent.state.mailbox?.heard;
  if (!heard || team.store.getState().history.deliveries.lastOffer.get(role) === heard.id) return;
  team.record({ type: 'delivered', role, tickets: ticketsOf(heard), receipt: 'mid-turn', offer: heard.id });
}

function ticketsOf(offer: Offer | null): TicketVersion[] {
  return offer ? (offer.memo as Memo).tickets : [];
}
