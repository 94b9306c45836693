import { html } from 'hono/html';
import type { Entry } from '../../board/entry.ts';
import { timeline } from '../../commands/tickets/timeline.ts';
import { reportOf } from '../../features/accounts/index.ts';
import { diff } from '../../features/changes/index.ts';
import { messageOf } from '../../support/errors.ts';
import { oneLine } from '../../support/text.ts';
import { formatAge } from '../../support/time.ts';
import type { PageState } from '../feed.ts';
import { markdown } from '../markdown.ts';
import { diffView } from './diff.ts';
import { callOf, type Html, href, type Place } from './parts.ts';
import { timelineView } from './timeline.ts';
import { stateBadge } from './tree.ts';

interface Tab {
  label: string;
  view(entry: Entry, sight: PageState): Html;
}

const TEXT: Tab = { label: 'Ticket', view: lettersView };
const TABS = new Map<string | undefined, Tab>([
  [undefined, TEXT],
  ['changes', { label: 'Changes', view: changesView }],
  ['timeline', { label: 'Timeline', view: historyView }],
]);

export function ticketView(sight: PageState, place: Place): Html {
  const back = html`<h2><a href="${href({ all: place.all })}">← Overview</a></h2>`;
  const entry = sight.records.board.get(place.ticket ?? '');
  if (!entry) return html`${back}<p class="card quiet">There is no such ticket.</p>`;
  const { id, ticket, warnings } = entry;
  const waiting = sight.snapshot.tickets.find((it) => it.id === id)?.waiting;
  const current = TABS.get(place.tab) ?? TEXT;
  return html`${back}<article class="card">
    <h3>${oneLine(ticket.title)}</h3>
    <div class="line">${stateBadge(entry)}<span class="quiet">${oneLine(id)}</span></div>
    ${[waiting?.detail ?? [], ticket.warnings, warnings].flat().map((note) => html`<p class="note">${oneLine(note)}</p>`)}
    <nav data-key="tabs">${[...TABS].map(
      ([tab, it]) =>
        html`<a href="${href({ ...place, tab })}" aria-current="${String(it === current)}">${it.label}</a>`,
    )}</nav>
    <div data-key="${current.label}">${current.view(entry, sight)}</div>
  </article>`;
}

/** The ticket, with its replies and the answers to those. */
function lettersView(entry: Entry, { now }: PageState): Html {
  const answers = entry.replies.flatMap((reply) => [reply, ...reply.replies]);
  return html`${[entry, ...answers].map((letter) => {
    const { from, to, created, body, title } = letter.ticket;
    // The title is above already, and a reply's only repeats it.
    const text = body.replace(/^\s*# +(.*)\n?/, (line, heading: string) =>
      [title, `Re: ${entry.ticket.title}`].slice(letter === entry ? 0 : 1).includes(heading.trim()) ? '' : line,
    );
    return html`<div class="letter">
      <div class="line"><b>${to ? `${from} → ${to}` : from}</b>${letter !== entry && stateBadge(letter)}
        <span class="quiet">${formatAge(now - created)}</span></div>
      ${markdown(text)}
    </div>`;
  })}`;
}

async function changesView({ id, thread }: Entry, sight: PageState): Promise<Awaited<Html>> {
  try {
    return await diffView(await diff.run(diff.input.parse({ ticket: id, thread: id === thread }), callOf(sight)));
  } catch (error) {
    return html`<p class="quiet">${oneLine(messageOf(error))}</p>`;
  }
}

async function historyView({ id, thread }: Entry, sight: PageState): Promise<Awaited<Html>> {
  const { records, project, now } = sight;
  const moments = await timeline.run({ ticket: id }, callOf(sight));
  return html`${timelineView(reportOf({ ...records, project }, { thread, now }))}
    <ol class="moments">${moments.map(({ at, text }) => html`<li><time datetime="${at}">${at}</time><span>${oneLine(text)}</span></li>`)}</ol>`;
}
