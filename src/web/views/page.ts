import { html } from 'hono/html';
import { SOLO, workflowsOf } from '../../config/solo.ts';
import { formatCost, formatTokens } from '../../support/amounts.ts';
import { messageOf } from '../../support/errors.ts';
import { oneLine } from '../../support/text.ts';
import type { PageState } from '../feed.ts';
import { inboxView } from './inbox.ts';
import { button, choice, field, type Html, type Place } from './parts.ts';
import { rolesView } from './roles.ts';
import { screenView } from './screen.ts';
import { ticketView } from './ticket.ts';
import { timelineView } from './timeline.ts';
import { treeView } from './tree.ts';

/** All that changes. The browser fetches it again on each change, and patches what differs. */
export async function pageView(state: PageState, place: Place): Promise<Html> {
  const { project, snapshot, outage } = state;
  const { roles, inbox, usage } = snapshot.status;
  const open = snapshot.tickets.filter((it) => it.state === 'open' || it.state === 'active').length;
  const figures = [
    `${open} open`,
    usage.tokens && `${formatTokens(usage.tokens)} tokens`,
    usage.cost && formatCost(usage.cost),
  ];
  const name = oneLine(project.name);
  const title = `${inbox.length > 0 ? `(${inbox.length}) ` : ''}${name} · agentteam`;
  const opened = place.ticket ?? place.role;

  return html`<div id="page" class="${opened ? 'opened' : ''}" data-title="${title}" data-project="${project.root}">
  <header>
    <h1><a href="#">${name}</a></h1>
    <span class="quiet">${figures.filter(Boolean).join(' · ')}</span>
    <span class="actions">
      ${button('Pause all', 'pause', {}, { look: 'small', off: roles.every(({ paused }) => paused) })}
      ${button('Resume all', 'resume', {}, { look: 'small', off: !roles.some(({ paused }) => paused) })}
    </span>
  </header>
  ${outage && html`<p class="banner" data-key="outage">${outage}</p>`}
  <main data-key="main">
    <div id="overview">
      <section id="needs" aria-label="Needs you">${inboxView(state)}</section>
      <section id="start" aria-label="Start a change">${startView(state)}</section>
      <section id="roles" aria-label="Roles">${rolesView(state)}</section>
      <section id="tree" aria-label="Tickets">${await treeView(state, place)}</section>
    </div>
    <section id="detail" aria-label="Detail" data-key="${opened ?? ''}">${await detailView(state, place)}</section>
  </main>
</div>`;
}

function startView({ project }: PageState): Html {
  const workflows = [...new Set([SOLO, ...Object.keys(workflowsOf(project))])];
  const options = workflows.map((id): [string, string] => [id, `Workflow: ${id}`]);
  return html`<details class="card"><summary>Start a change</summary><form>
    ${field('text', 'What do you want? The first line is the title', 'start', 'A new change')}
    ${workflows.length > 1 && choice('workflow', 'Workflow', options)}
    <div class="line"><span class="actions">${button('Start', 'start', {}, { look: 'primary' })}</span></div>
  </form></details>`;
}

async function detailView(state: PageState, place: Place): Promise<Html> {
  if (!place.ticket && !place.role) {
    const newest = state.snapshot.tickets.findLast(({ kind }) => kind === 'task')?.thread;
    return html`<h2>Timeline of the newest thread</h2><div class="card">${timelineView(state, newest)}</div>`;
  }
  const { length } = state.snapshot.status.inbox;
  const view = await (place.ticket ? ticketView(state, place) : screenView(state, place.role ?? '')).catch(
    (error) => html`<p class="warning">${oneLine(messageOf(error))}</p>`,
  );
  return html`<h2><a href="#">← Overview${length > 0 && ` (${length})`}</a></h2><article class="card">${view}</article>`;
}
