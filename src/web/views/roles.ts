import { html } from 'hono/html';
import type { RoleStatus } from '../../api/status.ts';
import { EXTERNAL } from '../../config/schema/external.ts';
import type { Report } from '../../features/accounts/index.ts';
import { formatDuration, formatTokens } from '../../support/amounts.ts';
import { oneLine, plural } from '../../support/text.ts';
import { reaches } from '../../tickets/address.ts';
import type { PageState } from '../feed.ts';
import { badge, button, type Html, href, segment } from './parts.ts';

/** A card for each role: what it does now, what waits for it, and its share of the work so far. */
export function rolesView({ project, snapshot }: PageState, report: Report): Html[] {
  const { status, tickets } = snapshot;
  const most = Math.max(1, ...report.roles.map(({ workingMs }) => workingMs));
  const cast: (Pick<RoleStatus, 'id' | 'agent'> & { name?: string | null })[] =
    status.roles.length > 0 ? status.roles : project.roles;
  return cast.map(({ id, agent, name }) => {
    const live = status.roles.find((role) => role.id === id);
    const { tasks = 0, workingMs = 0, tokens = null } = report.roles.find((row) => row.id === id) ?? {};
    const inHand = tickets.find((ticket) => ticket.id === live?.ticket);
    const queued = tickets.filter(({ state, to }) => state === 'open' && reaches(to, id)).length;
    const load = [
      plural(tasks, 'task'),
      queued > 0 && `${queued} waiting`,
      workingMs > 0 && formatDuration(workingMs),
      tokens && `${formatTokens(tokens)} tokens`,
    ];
    return html`<article class="card role" data-key="${id}" aria-label="${id}">
      <div class="line">
        <b>${id}</b>${live ? stateOf(live) : badge('down')}${live?.paused && badge('paused')}
        <span class="actions">${live && button(live.paused ? 'Resume' : 'Pause', live.paused ? 'resume' : 'pause', { role: id }, 'small')}</span>
      </div>
      <div class="cut">${
        inHand
          ? html`<a href="${href({ ticket: inHand.id })}">${inHand.seq} ${oneLine(inHand.title)}</a>`
          : html`<span class="quiet">${oneLine([name, agent, live?.model].filter(Boolean).join(' · '))}</span>`
      }</div>
      <svg class="bar" aria-hidden="true">${workingMs > 0 && segment(0, workingMs / most, 'worked')}</svg>
      <div class="quiet">${load.filter(Boolean).join(' · ')}</div>
    </article>`;
  });
}

function stateOf({ agent, state }: RoleStatus): Html {
  return agent === EXTERNAL ? badge(EXTERNAL) : badge(state, state === 'asking' ? 'needs you' : state);
}
