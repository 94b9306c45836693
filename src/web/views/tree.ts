import { html } from 'hono/html';
import type { TicketSummary } from '../../api/tickets.ts';
import { groupBy } from '../../support/collections.ts';
import { oneLine, plural } from '../../support/text.ts';
import { formatAge } from '../../support/time.ts';
import { type TreeRow, treeRows } from '../../tui/tree/rows.ts';
import { INITIAL_TREE } from '../../tui/tree/state.ts';
import type { PageState } from '../feed.ts';
import { badge, type Html, href, type Place } from './parts.ts';

const MOST_THREADS = 30;
const UNFOLDED = { ...INITIAL_TREE, folded: new Set<string>() };

/** The terminal's tree, a card for each thread: those with work left first, and the newest on top. */
export function treeView(sight: PageState, place: Place): Html {
  const rows = treeRows(sight.snapshot, UNFOLDED);
  const threads = [...groupBy(rows, ({ ticket }) => ticket?.thread).values()].reverse();
  const isLive = (thread: TreeRow[]): boolean =>
    thread.some(({ ticket, note }) => note || ['open', 'active', 'blocked'].includes(ticket?.state ?? ''));
  const ordered = threads.toSorted((a, b) => Number(isLive(b)) - Number(isLive(a)));
  const shown = place.all ? ordered : ordered.slice(0, MOST_THREADS);
  const more = ordered.length - shown.length;
  return html`<h2>Tickets</h2>
    ${rows.length === 0 && html`<p class="card quiet">There are no tickets yet.</p>`}
    ${shown.map(
      (thread) =>
        html`<div class="card thread" data-key="${thread[0]?.key}">${thread.map((row) => rowView(row, sight, place))}</div>`,
    )}
    ${more > 0 && html`<a href="${href({ ...place, all: '1' })}">Show ${plural(more, 'more thread')}</a>`}`;
}

export function stateBadge({ state, verdict, kind }: Pick<TicketSummary, 'state' | 'verdict' | 'kind'>): Html {
  return badge(state ?? verdict ?? kind);
}

function rowView({ key, ticket, label, branch, note }: TreeRow, { snapshot, now }: PageState, place: Place): Html {
  const why = note && html`<span class="note">${oneLine(note)}</span>`;
  if (!ticket)
    return html`<div class="row">${badge('failed', 'misnamed')}<span>${oneLine(label ?? key)}</span>${why}</div>`;
  const { seq, title, from, to, created } = ticket;
  const run = snapshot.status.runs.find((pipeline) => pipeline.ticket === key);
  return html`<a class="row depth-${Math.min(branch.length / 2, 4)}" data-key="${key}" href="${href({ ...place, ticket: key })}"
    aria-current="${String(key === place.ticket)}">
    ${stateBadge(ticket)}
    <span><span class="quiet">${seq}</span> ${oneLine(title)}</span>
    <span class="quiet aside">${to ? `${from} → ${to}` : from} · ${formatAge(now - Date.parse(created))}</span>
    ${run && html`<span class="steps">${run.steps.map(({ id, state }) => html`<span class="badge ${state}" title="${state}">${id}</span>`)}</span>`}
    ${why}
  </a>`;
}
