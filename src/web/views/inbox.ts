import { html } from 'hono/html';
import { isAtPane } from '../../api/status.ts';
import type { InboxItem } from '../../features/inbox/index.ts';
import { oneLine } from '../../support/text.ts';
import { formatAge } from '../../support/time.ts';
import type { PageState } from '../feed.ts';
import { badge, button, choice, field, type Html, href, type Place } from './parts.ts';
import { bodyView } from './prose.ts';

/** More messages than this fold, so that the rest of the page stays near. Nothing else ever does. */
const MOST_MESSAGES = 5;

/** All that needs the person, in the order of `agentteam inbox`. */
export function inboxView(state: PageState): Html {
  const { inbox } = state.snapshot.status;
  const folded = new Set(inbox.filter(({ kind }) => kind === 'message').slice(0, -MOST_MESSAGES));
  return html`<h2>Needs you</h2>
    ${inbox.length === 0 && html`<p class="card quiet">Nothing needs you.</p>`}
    ${inbox.map((item) => !folded.has(item) && itemView(item, state))}
    ${folded.size > 0 && html`<details><summary class="more">Earlier messages (${folded.size})</summary>${[...folded].map((item) => itemView(item, state))}</details>`}`;
}

export function answerForm({ kind, ticket, title }: InboxItem): Html {
  const verdicts: [string, string][] = [
    ['pass', 'It is done'],
    ['fail', 'It has failed'],
    ['blocked', 'I am blocked'],
    ['question', 'I have a question'],
  ];
  return html`<form>
    ${field('body', 'Your answer', `answer ${ticket}`, title)}
    ${kind === 'task' && choice('verdict', 'Verdict', verdicts)}
    <div class="line"><span class="actions">${button('Answer', 'answer', { ticket }, { look: 'primary' })}</span></div>
  </form>`;
}

export function takesAnswer({ kind }: InboxItem): boolean {
  return kind === 'question' || kind === 'task';
}

function itemView(item: InboxItem, state: PageState): Html {
  const { key, kind, title, detail, ticket, since, blocking } = item;
  const entry = state.records.board.get(ticket ?? '');
  const asked = takesAnswer(item) && entry && (state.records.board.get(String(entry.ticket.fields.relays)) ?? entry);
  const label = kind === 'question' && asked && asked.verdict !== 'question' ? 'blocked' : kind;
  const place = placeOf(item);
  return html`<article class="card item ${blocking ? 'blocking' : ''}" data-key="${key}">
    <div class="line">${badge(label)}
      <span class="grow">${place ? html`<a href="${href(place)}"><b>${title}</b></a>` : title}</span>
      <span class="quiet">${formatAge(state.now - since)}</span></div>
    ${
      asked
        ? html`<div class="letters" tabindex="0">${bodyView(asked, state)}</div>${answerForm(item)}`
        : html`<div class="line"><span class="grow quiet">${oneLine(detail)}</span><span class="actions">${buttonsFor(item, place)}</span></div>`
    }
  </article>`;
}

function placeOf({ kind, ticket, role }: InboxItem): Place | null {
  if (role && (isAtPane({ kind }) || kind === 'notice')) return { role };
  return ticket ? { ticket, tab: ['approval', 'ready', 'stuck'].includes(kind) ? 'changes' : undefined } : null;
}

/** An approval has no button here: it is decided below its own text and diff. */
function buttonsFor({ kind, key, ticket, role, title }: InboxItem, place: Place | null): Html {
  const look = 'small';
  const open = (label: string): Html => html`<a class="button small" href="${href(place ?? {})}">${label}</a>`;
  switch (kind) {
    case 'dialog':
      return open('See the dialog');
    case 'exited':
      return button('Restart', 'restart', { role }, { look });
    case 'unreachable':
      return open('See the role');
    case 'held':
      return button('Let it go on', 'release', { ticket }, { look, confirm: `${title} Let it go on?` });
    case 'notice':
      return button('Dismiss', 'dismiss', { key }, { look });
    case 'failed':
    case 'message':
      return button('Mark read', 'mark-read', { ticket }, { look });
    default:
      return open('Review');
  }
}
