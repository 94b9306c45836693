import { createHash } from 'node:crypto';
import { html } from 'hono/html';
import { type Review, versionOf } from '../../api/review.ts';
import type { Entry } from '../../board/entry.ts';
import { type Change, isClosed, select } from '../../features/changes/index.ts';
import { filesToReview } from '../../features/review/index.ts';
import { oneLine, plural } from '../../support/text.ts';
import type { PageState } from '../feed.ts';
import { commentDrafts, diffView } from './diff.ts';
import { badge, button, choice, field, type Html, type Place, pinned, toggle } from './parts.ts';
import { prose } from './prose.ts';

/** One piece of work: what was asked and reported, its diff, and below that the buttons that decide on it. */
export async function reviewView(entry: Entry, state: PageState, place: Place, stamp: unknown): Promise<Html> {
  if (state.outage) return filesView(entry, state, place);
  const thread = entry.id === entry.thread;
  const { approvals, changes } = state.snapshot.status;
  const reference = approvals.find(({ ticket }) => ticket === entry.id)?.id ?? entry.id;
  const review = await state.read<Review>('review-read', { reference, thread, all: Boolean(place.whole) }, stamp);
  const { approval, head, files, checks, notes, passages, showing } = review;
  const change = changes.find(({ id }) => id === review.ticket);
  const identity = JSON.stringify([approval?.id, head, files.map((file) => [file.path, versionOf(file)])]);
  const texts = passages.map(
    ({ label, text, shown }) =>
      html`<details class="letter" ${shown !== 'more' && 'open'}><summary>${oneLine(label)}</summary>${prose(text, entry, state)}</details>`,
  );
  const results = checks.map(({ name, passed }) =>
    passed === null
      ? badge('unknown', `not run: ${oneLine(name)}`)
      : badge(passed ? 'done' : 'failed', `${passed ? '✓' : '✗'} ${oneLine(name)}`),
  );
  return pinned(
    `review ${entry.id}`,
    createHash('sha256').update(identity).digest('hex').slice(0, 16),
    html`<div class="line">${results}${change && checks.length === 0 && badge('unknown', 'unchecked')}
      ${change?.url && /^https?:/.test(change.url) && html`<a class="link" target="_blank" rel="noreferrer" href="${change.url}">Its pull request</a>`}</div>
    <div class="passages">${texts}</div>
    ${notes.map((note) => html`<p class="warning">${oneLine(note)}</p>`)}
    ${showing && html`<div class="line">${toggle('Since your review', { whole: '' }, showing === 'since')}${toggle('All of it', { whole: '1' }, showing === 'all')}</div>`}
    <div data-key="diff">${diffView(files, place, review)}</div>
    ${decisionView(review, change, { reference: approval?.id ?? entry.id, thread })}`,
  );
}

/** With the team down there is nobody to decide for, but git still has the work. */
async function filesView(entry: Entry, { records, project }: PageState, place: Place): Promise<Html> {
  const known = { ...records, project };
  const { files, notes } = await filesToReview(known, select(known, entry, entry.id === entry.thread), null, true);
  return html`${notes.map((note) => html`<p class="warning">${oneLine(note)}</p>`)}${diffView(files, place)}`;
}

function decisionView(review: Review, change: Change | undefined, request: object): Html {
  const { ticket, seq, title, approval, role, span, draft } = review;
  if (!approval && (change ? change.state === 'merged' : !role)) return html``;
  const saved = plural(draft.comments.length, 'saved comment');
  const unsent = draft.comments.length > 0 ? ` You have ${saved} that nobody will get.` : '';
  const steps = (approval?.steps ?? []).map((step): [string, string] => [step, `Go back to ${step}`]);
  const send = approval ? 'Reject' : change ? 'Send back' : `Send to ${role}`;
  // By the approval's ticket, which stays the same when its text is edited.
  const draftKey = `review ${approval?.ticket ?? ticket}`;
  const confirm = unsent && `Approve ${approval?.summary}?${unsent}`;
  return html`<div class="decision" data-key="decision" data-drafts="${commentDrafts(ticket)}">
    <p><b>${oneLine(approval ? `Approve ${approval.summary}?` : `${seq} ${title}`)}</b></p>
    <form>
      ${field('text', approval ? 'A reason, if you reject it' : 'What should be altered?', draftKey, oneLine(`On ${approval?.summary ?? `${seq} ${title}`}`))}
      ${steps.length > 1 && choice('to', 'Step to go back to', [['', 'Go back as the workflow says'], ...steps])}
      <div class="line">${button(send, 'send-back', { ...request, span }, { look: approval ? 'danger' : '', decides: true })}
        <span class="quiet">${draft.comments.length > 0 && `with ${saved}`}</span></div>
    </form>
    <div class="line verdicts arriving">
      ${change && !isClosed(change) && changeButtons(review, change, unsent)}
      ${approval && button('Approve', 'approve', { id: approval.id }, { look: 'primary', decides: true, confirm })}
    </div>
  </div>`;
}

function changeButtons({ ticket, seq, head, approval }: Review, { state, base, url }: Change, unsent: string): Html {
  const ask = (label: string, action: string, input: object, question: string, look = ''): Html =>
    button(label, action, input, { look, confirm: question + unsent, decides: true });
  const cancel = ask('Cancel the change', 'cancel', { ticket }, `Cancel ${seq}? Its branch is kept.`, 'danger');
  if (approval || !head || (state !== 'ready' && state !== 'published')) return cancel;
  const push = url ? `Push ${seq} to its pull request?` : `Push ${seq} and open a pull request?`;
  return html`${cancel}
    ${state === 'ready' && ask(url ? 'Push' : 'Pull request', 'pr', { change: ticket, head }, push)}
    ${ask('Squash', 'merge', { ticket, head, squash: true }, `Merge ${seq} into ${base} as one commit?`)}
    ${ask('Merge', 'merge', { ticket, head }, `Merge ${seq} into ${base}?`, 'primary')}`;
}
