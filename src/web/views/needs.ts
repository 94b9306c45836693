import { basename } from 'node:path';
import { html } from 'hono/html';
import type { Attention } from '../../api/status.ts';
import { awaitsAnswer } from '../../board/unread.ts';
import { execute } from '../../commands/execute.ts';
import { type ApprovalDetail, approval } from '../../features/approvals/index.ts';
import { oneLine } from '../../support/text.ts';
import { formatAge } from '../../support/time.ts';
import type { PageState } from '../feed.ts';
import { markdown } from '../markdown.ts';
import { badge, button, callOf, type Html, href } from './parts.ts';

const MOST_SHOWN = 20;

/** What waits for the person, approvals first. */
export async function needsView(sight: PageState): Promise<Html> {
  const { attention, approvals } = sight.snapshot.status;
  if (attention.length === 0) return html``;
  // The text comes from the server with the id that stands for it. One that has just gone is left out.
  const details = await Promise.all(
    approvals.slice(0, MOST_SHOWN).map(({ id }) => execute(approval, { id }, callOf(sight)).catch(() => null)),
  );
  const others = attention.filter(({ kind }) => kind !== 'approval').slice(0, MOST_SHOWN);
  const more = attention.length - details.length - others.length;
  return html`<h2>Needs you</h2>
    ${details.map((detail) => detail && approvalView(detail as ApprovalDetail))}
    ${others.map((item) => itemView(item, sight))}
    ${more > 0 && html`<p class="quiet">and ${more} more</p>`}`;
}

function approvalView({ id, ticket, summary, thread, request, replies, steps }: ApprovalDetail): Html {
  const texts = [request, ...replies].map(
    ({ file, from, body, checks }) => html`<div class="letter">
      <div class="line quiet"><a href="${href({ ticket: basename(file, '.md') })}">From ${from}</a>
        ${checks.map(({ name, passed }) => badge(passed ? 'done' : 'failed', `${passed ? '✓' : '✗'} ${oneLine(name)}`))}</div>
      ${markdown(body)}
    </div>`,
  );
  return html`<article class="card urgent approval" data-key="${id}">
    <div class="line">${badge('asking', 'approval')}<a href="${href({ ticket })}"><b>${oneLine(summary)}</b></a></div>
    <div class="letters" tabindex="0">${texts}</div>
    <form>
      <textarea name="reason" rows="1" aria-label="Reason" placeholder="A reason, if you reject it"></textarea>
      ${
        steps.length > 1 &&
        html`<select name="to" aria-label="Step to go back to"><option value="">Go back as the workflow says</option>
          ${steps.map((step) => html`<option value="${step}">Go back to ${step}</option>`)}</select>`
      }
      <div class="line"><a href="${href({ ticket: thread, tab: 'changes' })}">See the changes</a>
        <span class="actions">${button('Reject', 'reject', { id }, 'danger')}${button('Approve', 'approve', { id }, 'primary')}</span></div>
    </form>
  </article>`;
}

function itemView({ kind, key, text, ticket, since }: Attention, { records, now }: PageState): Html {
  const entry = records.board.get(ticket ?? '');
  const onlyToRead = kind === 'ticket' && entry && entry.kind !== 'task' && !awaitsAnswer(records.history, entry);
  return html`<article class="card urgent line" data-key="${key}">
    <span class="grow">${ticket ? html`<a href="${href({ ticket })}">${oneLine(text)}</a>` : oneLine(text)}
      <span class="quiet">${formatAge(now - since)}</span></span>
    ${kind === 'notice' && button('Dismiss', 'dismiss', { key }, 'small')}
    ${onlyToRead && button('Mark read', 'mark-read', { ticket }, 'small')}
  </article>`;
}
