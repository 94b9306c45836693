import { html } from 'hono/html';
import { reportOf } from '../../features/accounts/index.ts';
import { formatDuration } from '../../support/amounts.ts';
import { oneLine } from '../../support/text.ts';
import { isSystem } from '../../tickets/address.ts';
import type { PageState } from '../feed.ts';
import { type Html, href, segment } from './parts.ts';

/** A bar for each task of a thread, on one scale of time. */
export function timelineView({ records, project, now }: PageState, thread: string | undefined): Html {
  const timeline = thread ? reportOf({ ...records, project }, { thread, now }).timeline : [];
  if (timeline.length === 0) return html`<p class="quiet">No task has been written yet.</p>`;
  const start = timeline.reduce((first, { written }) => Math.min(first, written), now);
  const end = timeline.reduce((last, { finished }) => Math.max(last, finished ?? now), start + 1);
  const part = (from: number, to: number, look: string): Html => {
    const at = (time: number): number => Math.min(1, Math.max(0, (time - start) / (end - start)));
    return segment(at(from), at(to), look);
  };
  const rows = timeline.map(({ id, seq, role, title, written, delivered: received, finished, turns }) => {
    // The server takes up its own tasks at once.
    const delivered = isSystem(role) ? written : received;
    const until = finished ?? now;
    return html`<a class="span" href="${href({ ticket: id })}">
      <span class="cut"><span class="quiet">${seq}</span> <b>${role}</b> ${oneLine(title)}</span>
      <span class="quiet">${formatDuration(Math.max(0, until - written))}</span>
      <svg class="bar" aria-hidden="true">${part(written, delivered ?? until, 'waited')}
        ${delivered !== null && part(delivered, until, 'in-hand')}${turns.map((turn) => part(turn.start, turn.end, 'worked'))}</svg>
    </a>`;
  });
  return html`${rows}<p class="line quiet legend"><span class="waited">waiting</span><span class="in-hand">in hand</span>
    <span class="worked">working</span><span class="actions">${formatDuration(end - start)} in all</span></p>`;
}
