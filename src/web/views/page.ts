import { html } from 'hono/html';
import { reportOf } from '../../features/accounts/index.ts';
import { formatCost, formatTokens } from '../../support/amounts.ts';
import { oneLine } from '../../support/text.ts';
import type { PageState } from '../feed.ts';
import { needsView } from './needs.ts';
import { button, type Html, type Place } from './parts.ts';
import { rolesView } from './roles.ts';
import { ticketView } from './ticket.ts';
import { timelineView } from './timeline.ts';
import { treeView } from './tree.ts';

/** All that changes. The browser fetches it again on each change, and patches what differs. */
export async function pageView(sight: PageState, place: Place): Promise<Html> {
  const { project, records, snapshot, outage, now } = sight;
  const { roles, attention, usage } = snapshot.status;
  const report = reportOf({ ...records, project }, { now });
  const open = snapshot.tickets.filter(({ state }) => state === 'open' || state === 'active').length;
  const figures = [
    `${open} open`,
    usage.tokens && `${formatTokens(usage.tokens)} tokens`,
    usage.cost && formatCost(usage.cost),
  ];
  const name = oneLine(project.name);
  const title = `${attention.length > 0 && !outage ? `(${attention.length}) ` : ''}${name} · agentteam`;
  const detail = place.ticket
    ? await ticketView(sight, place)
    : html`<h2>Timeline of the newest thread</h2><div class="card">${timelineView(report)}</div>`;

  return html`<div id="page" class="${place.ticket ? 'opened' : ''}" data-title="${title}">
  <header>
    <h1><a href="#">${name}</a></h1>
    <span class="quiet">${figures.filter(Boolean).join(' · ')}</span>
    <span class="actions">
      ${roles.some(({ paused }) => paused) && button('Resume all', 'resume', {})}
      ${roles.some(({ paused }) => !paused) && button('Pause all', 'pause', {})}
    </span>
  </header>
  ${outage && html`<p class="banner" data-key="outage">${outage}</p>`}
  <main data-key="main">
    <section id="roles" aria-label="Roles">${rolesView(sight, report)}</section>
    <div class="column">
      <section id="needs" aria-label="Needs you">${!outage && (await needsView(sight))}</section>
      <section id="tree" aria-label="Tickets">${treeView(sight, place)}</section>
    </div>
    <section id="detail" aria-label="Detail" data-key="${place.ticket ?? ''}">${detail}</section>
  </main>
</div>`;
}
