import { html } from 'hono/html';
import type { RoleStatus } from '../../api/status.ts';
import { EXTERNAL } from '../../config/schema/external.ts';
import { AccountHistory, billOf } from '../../features/accounts/index.ts';
import { formatDuration, formatTokens } from '../../support/amounts.ts';
import { groupBy } from '../../support/collections.ts';
import { oneLine } from '../../support/text.ts';
import { reaches } from '../../tickets/address.ts';
import type { PageState } from '../feed.ts';
import { badge, button, type Html, href, segment } from './parts.ts';

const DAY_MS = 24 * 60 * 60_000;

/** A card for each role: what it does now, what waits for it, and its share of the last day's work. */
export function rolesView({ project, snapshot, records, now }: PageState): Html {
  const { status, tickets } = snapshot;
  const turns = groupBy(records.history.of(AccountHistory).turnsBetween(now - DAY_MS, now), ({ role }) => role);
  const workOf = (id: string): number => (turns.get(id) ?? []).reduce((sum, { ms }) => sum + ms, 0);
  const most = Math.max(1, ...[...turns.keys()].map(workOf));
  const roles: (Pick<RoleStatus, 'id' | 'agent'> & { name?: string | null })[] =
    status.roles.length > 0 ? status.roles : project.roles;
  const cards = roles.map(({ id, agent, name }) => {
    const live = status.roles.find((role) => role.id === id);
    const workingMs = workOf(id);
    const { tokens } = billOf(turns.get(id) ?? [], { ...records, project });
    const inHand = tickets.find((ticket) => ticket.id === live?.ticket);
    const queued = tickets.filter(({ state, to }) => state === 'open' && reaches(to, id)).length;
    const load = [
      queued > 0 && `${queued} waiting`,
      workingMs > 0 && `${formatDuration(workingMs)} in 24 h`,
      tokens && `${formatTokens(tokens)} tokens`,
    ];
    return html`<article class="card role" data-key="${id}" aria-label="${id}">
      <div class="line"><b>${id}</b>${live ? roleBadges(live) : badge('down')}</div>
      <div class="cut">${
        inHand
          ? html`<a href="${href({ ticket: inHand.id })}">${inHand.seq} ${oneLine(inHand.title)}</a>`
          : html`<span class="quiet">${oneLine([name, agent, live?.model].filter(Boolean).join(' · '))}</span>`
      }</div>
      <svg class="bar" aria-hidden="true">${workingMs > 0 && segment(0, workingMs / most, 'worked')}</svg>
      <div class="quiet grow">${load.filter(Boolean).join(' · ')}</div>
      ${
        live &&
        html`<div class="line"><a class="button small" href="${href({ role: id })}">Screen</a>
          ${button(live.paused ? 'Resume' : 'Pause', live.paused ? 'resume' : 'pause', { role: id }, { look: 'small' })}</div>`
      }
    </article>`;
  });
  return html`<h2>Roles</h2><div class="cards">${cards}</div>`;
}

export function roleBadges({ agent, state, paused }: RoleStatus): Html {
  const first = agent === EXTERNAL ? badge(EXTERNAL) : badge(state, state === 'asking' ? 'needs you' : state);
  return html`${first}${paused && badge('paused')}`;
}
