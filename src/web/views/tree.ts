import { html } from 'hono/html';
import type { TicketSummary } from '../../api/tickets.ts';
import { groupBy } from '../../support/collections.ts';
import { oneLine, plural } from '../../support/text.ts';
import { formatAge } from '../../support/time.ts';
import { type TreeRow, treeRows } from '../../tui/tree/rows.ts';
import { INITIAL_TREE, NEAR_MISSES } from '../../tui/tree/state.ts';
import { RANKS, Work } from '../../tui/tree/work.ts';
import type { PageState } from '../feed.ts';
import { badge, type Html, href, type Place, toggle } from './parts.ts';
import { standingOf } from './standing.ts';

const MOST_FINISHED = 30;
const FILTERS = { All: '', Waiting: 'state:waiting', Active: 'state:active', Failed: 'state:failed' };

/** The terminal's tree, with its order and its filter, and a card for each thread. */
export async function treeView(state: PageState, place: Place): Promise<Html> {
  const { snapshot } = state;
  const filter = place.q?.trim() ?? '';
  const unfolded = new Set(place.open?.split('/'));
  const archive = place.older
    ? await state.read<TicketSummary[]>('archived', {}, snapshot.archived).catch(() => null)
    : null;
  const rows = treeRows(snapshot, { ...INITIAL_TREE, folded: new Set(), unfolded, filter, archive });
  const threads = [...groupBy(rows, ({ ticket }) => ticket?.thread).values()];
  const work = new Work(snapshot.tickets, snapshot.status);
  const isFinished = (thread: TreeRow[]): boolean =>
    thread.every(({ ticket }) => ticket && !ticket.waiting && work.rankOf(ticket) === RANKS.finished);
  const hidden = new Set(place.all ? [] : threads.filter(isFinished).slice(MOST_FINISHED));
  const cards = threads
    .filter((thread) => !hidden.has(thread))
    .map(
      (thread) =>
        html`<div class="card thread" data-key="${thread[0]?.key}">${thread.map((row) => rowView(row, state, place, unfolded))}</div>`,
    );
  return html`<h2>Tickets</h2>
    <input type="search" id="search" aria-label="Search" placeholder="Search by words, role or state" autocapitalize="off">
    <div class="line filters">${Object.entries(FILTERS).map(([label, q]) => toggle(label, { q }, q === filter))}</div>
    ${rows.length === 0 && html`<p class="card quiet">${filter ? 'No ticket fits.' : 'There are no tickets yet.'}</p>`}
    ${cards}
    <div class="line" data-key="more">${hidden.size > 0 && toggle(`Show ${plural(hidden.size, 'more finished thread')}`, { all: '1' })}
      ${snapshot.archived > 0 && toggle(`Include ${plural(snapshot.archived, 'older ticket')}`, { older: place.older ? '' : '1' }, Boolean(place.older))}</div>`;
}

function rowView(row: TreeRow, state: PageState, place: Place, unfolded: Set<string>): Html {
  const { key, ticket, label, branch, note, fold } = row;
  if (key === NEAR_MISSES) return html``;
  if (!ticket)
    return html`<div class="row">${badge('failed', 'misnamed')}<span>${oneLine(label ?? key)}</span><span class="warning">${oneLine(note ?? '')}</span></div>`;
  const { seq, title, from, to, created } = ticket;
  const { runs, changes } = state.snapshot.status;
  // An older ticket is not read from disk for the sake of its row.
  const entry = place.older && !state.snapshot.tickets.includes(ticket) ? undefined : state.records.board.get(key);
  const standing = entry && standingOf(entry, state);
  const why = note ?? standing?.reason;
  const steps = runs.find((run) => run.ticket === key)?.steps ?? [];
  const stat = changes.find(({ id }) => id === key)?.stat;
  const aside = [
    stat ? `+${stat.added} −${stat.removed}` : to ? `${from} → ${to}` : from,
    formatAge(state.now - Date.parse(created)),
  ];
  const open = [...unfolded].filter((id) => id !== key).concat(unfolded.has(key) ? [] : key);
  const folds = fold === 'folded' || (fold === 'open' && unfolded.has(key));
  return html`<div class="branch depth-${Math.min(branch.length / 2, 4)}" data-key="${key}">
    <a class="row" href="${href({ ticket: key })}" aria-current="${String(key === place.ticket)}">
      ${standing?.badge ?? badge(ticket.state ?? ticket.kind)}
      <span><span class="quiet">${seq}</span> ${oneLine(title)}</span>
      <span class="quiet aside">${aside.join(' · ')}</span>
      ${steps.length > 1 && html`<span class="steps">${steps.map((step) => badge(step.state, step.id))}</span>`}
      ${why && html`<span class="warning">${oneLine(why)}</span>`}
    </a>
    ${folds && html`<button type="button" class="fold" aria-label="The tickets below ${seq}" aria-expanded="${String(fold === 'open')}" data-set="${JSON.stringify({ open: open.join('/') })}">›</button>`}
  </div>`;
}
