import { html } from 'hono/html';
import { type Entry, isUnfinished } from '../../board/entry.ts';
import { isRun } from '../../board/system.ts';
import { momentsOf } from '../../commands/tickets/timeline.ts';
import { messageOf } from '../../support/errors.ts';
import { inert, oneLine } from '../../support/text.ts';
import { formatAge } from '../../support/time.ts';
import type { PageState } from '../feed.ts';
import { answerForm, takesAnswer } from './inbox.ts';
import { button, type Html, href, type Place } from './parts.ts';
import { bodyView } from './prose.ts';
import { reviewView } from './review.ts';
import { standingOf } from './standing.ts';
import { timelineView } from './timeline.ts';

interface Tab {
  label: string;
  view(entry: Entry, state: PageState, place: Place, stamp: unknown): Promise<Html>;
}

const TEXT: Tab = { label: 'Ticket', view: textView };
const TABS = new Map<string | undefined, Tab>([
  [undefined, TEXT],
  ['changes', { label: 'Changes', view: reviewView }],
  ['timeline', { label: 'Timeline', view: historyView }],
]);

export async function ticketView(state: PageState, place: Place): Promise<Html> {
  const entry = state.records.board.get(place.ticket ?? '');
  if (!entry) return html`<p class="quiet">There is no such ticket.</p>`;
  const { id, ticket, warnings } = entry;
  const { tickets, status } = state.snapshot;
  const thread = tickets.filter((it) => it.thread === entry.thread);
  const { badge, reason } = standingOf(entry, state);
  const notes = [thread.find((it) => it.id === id)?.waiting?.detail || reason || [], ticket.warnings, warnings].flat();
  const above = entry.replyTo ?? entry.parent;
  const current = TABS.get(place.tab) ?? TEXT;
  // What is slow to read is read again only when its own thread has moved.
  const stamp = [thread, status.approvals, status.changes.filter((change) => thread.some((it) => it.id === change.id))];
  const view = await current
    .view(entry, state, place, stamp)
    .catch((error) => html`<p class="warning">${oneLine(messageOf(error))}</p>`);
  return html`<h3>${oneLine(ticket.title)}</h3>
    <div class="line">${badge}<span class="quiet">${oneLine(id)}</span></div>
    ${above && html`<p class="quiet">Part of <a class="link" href="${href({ ticket: above.id })}">${above.ticket.seq} ${oneLine(above.ticket.title)}</a></p>`}
    ${notes.map((note) => html`<p class="warning">${inert(note)}</p>`)}
    <nav data-key="tabs">${[...TABS].map(
      ([tab, it]) =>
        html`<a href="${href({ ticket: id, tab })}" aria-current="${String(it === current)}">${it.label}</a>`,
    )}</nav>
    <div data-key="${current.label}">${view}</div>`;
}

/** The ticket, with its replies, the answers to those, and the tasks below it. */
async function textView(entry: Entry, state: PageState): Promise<Html> {
  const messages = [entry, ...entry.replies.flatMap((reply) => [reply, ...reply.replies])];
  const { inbox, approvals } = state.snapshot.status;
  const asked = inbox.filter((item) => takesAnswer(item) && messages.some(({ id }) => id === item.ticket));
  const { id, ticket, children } = entry;
  const confirm = `Cancel ${ticket.seq}, and all below it?`;
  return html`${messages.map((message) => messageView(message, message === entry, state))}
    ${asked.map(answerForm)}
    ${children.length > 0 && html`<div class="letter">${children.map((child) => childView(child, state))}</div>`}
    <div class="line" data-key="end"><span class="actions">
      ${isUnfinished(entry) && !isRun(entry) && button('Cancel the task', 'cancel', { ticket: id }, { look: 'small danger', confirm })}
      ${(isRun(entry) || approvals.some((it) => it.ticket === id)) && html`<a class="button small" href="${href({ ticket: id, tab: 'changes' })}">Review</a>`}
    </span></div>`;
}

function messageView(message: Entry, isFirst: boolean, state: PageState): Html {
  const { from, to, created } = message.ticket;
  const standing = isFirst ? undefined : standingOf(message, state);
  return html`<div class="letter" data-key="${message.id}">
    <div class="line"><b>${to ? `${from} → ${to}` : from}</b>${standing?.badge}<span class="quiet">${formatAge(state.now - created)}</span></div>
    ${standing?.reason && html`<p class="warning">${inert(standing.reason)}</p>`}
    ${bodyView(message, state)}
  </div>`;
}

function childView(child: Entry, state: PageState): Html {
  const { badge, reason } = standingOf(child, state);
  return html`<a class="row" href="${href({ ticket: child.id })}">${badge}
    <span><span class="quiet">${child.ticket.seq}</span> ${oneLine(child.ticket.title)}</span>
    ${reason && html`<span class="warning">${oneLine(reason)}</span>`}</a>`;
}

async function historyView(entry: Entry, state: PageState): Promise<Html> {
  const moments = momentsOf(entry, state.project.workspace.journal, state.journalSearch);
  return html`${timelineView(state, entry.thread)}
    <ol class="moments">${moments.map(({ at, text }) => html`<li><time datetime="${at}">${at}</time><span>${oneLine(text)}</span></li>`)}</ol>`;
}
