import type { TicketDetail, TicketSummary } from '../../api/tickets.ts';
import { type Moment, momentLine } from '../../api/timeline.ts';
import { oneLine } from '../../support/text.ts';
import { isPerson } from '../../tickets/address.ts';
import { openWhenReady } from '../dialogs/opening.tsx';
import { pager } from '../dialogs/pager.tsx';
import { wrap } from '../styled-text.ts';
import { renderTickets } from '../ticket-text.ts';
import { ticketsOf } from '../tree/state.ts';
import { attempt, type Ui } from '../ui.ts';
import { answerTicket } from './write.ts';

/** Opens a ticket with everything that answers it. */
export function readTicket(ui: Ui, id: string): void {
  openWhenReady(ui, 'Opening the ticket…', async () => {
    const { snapshot, tree } = ui.store.getState();
    const ids = withAnswers(id, ticketsOf(snapshot, tree));
    const tickets = await Promise.all(ids.map((ticket) => ui.command<TicketDetail>('show', { ticket })));
    const mine = tickets.findLast(({ to }) => isPerson(to));
    const actions = mine && !mine.archived ? [{ key: 'a', label: 'answer', run: () => answerTicket(ui, mine.id) }] : [];
    if (mine && !ui.readOnly)
      attempt(ui, () => Promise.all(ids.map((ticket) => ui.command('mark-read', { ticket }))).then(() => undefined));
    return pager({ title: id, render: (width) => renderTickets(tickets, width), actions });
  });
}

export function showTimeline(ui: Ui, id: string): void {
  openWhenReady(ui, 'Opening the timeline…', async () => {
    const moments = await ui.command<Moment[]>('timeline', { ticket: id });
    const render = (width: number): string[] => moments.flatMap((it) => wrap(oneLine(momentLine(it)), width));
    return pager({ title: `Timeline of ${id}`, render });
  });
}

function withAnswers(id: string, tickets: TicketSummary[]): string[] {
  const ids = new Set([id]);
  for (const ticket of tickets) if (ticket.replyTo && ids.has(ticket.replyTo)) ids.add(ticket.id);
  return [...ids];
}
