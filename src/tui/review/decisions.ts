// What a review ends in.
import { commandToSend, describeSending, type Review } from '../../api/review.ts';
import type { MergeReport } from '../../features/changes/index.ts';
import { fileCount } from '../../git/file-lines.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { plural } from '../../support/text.ts';
import { openUnseen } from '../ui.ts';
import { finishWriting, wholeComment } from './comments.ts';
import type { Session } from './session.ts';

export function reload(session: Session, all: boolean): void {
  const { reference, thread } = session.request;
  // An approval whose text or work has changed has another id.
  const again = session.review.approval
    ? { reference: session.review.approval.ticket, thread: true }
    : { reference, thread };
  slowly(session, 'Reading it again…', async () => {
    session.show(await session.ui.command<Review>('review-read', { ...again, all }));
    // A key that was meant for the old text must not decide on the new.
    if (!session.closed) openUnseen(session.ui, session.ui.store.getState().dialog);
  });
}

export function approve(session: Session): void {
  const { approval } = session.review;
  if (!approval) return;
  const run = (): void =>
    decide(session, 'Approving…', async () => {
      await session.ui.command('approve', { id: approval.id });
      return `Approved ${approval.summary}.`;
    });
  if (session.written.length === 0) run();
  else ask(session, `Approve ${approval.summary}?`, { y: run }, 'y approve');
}

export function merge(session: Session, asked: boolean): void {
  const { ticket, seq, head, isChange } = session.review;
  const run = (squash: boolean) => (): void =>
    decide(session, `Merging ${seq}. If its base has moved, the result is checked first…`, async () => {
      const { files, into } = await session.ui.command<MergeReport>('merge', {
        ticket,
        squash,
        head: head ?? undefined,
      });
      return `Merged ${fileCount(files)} into ${into}.`;
    });
  const question = `Merge ${seq} into ${session.change?.base ?? 'your branch'}?`;
  if (asked && session.written.length === 0) run(false)();
  else if (isChange) ask(session, question, { y: run(false), s: run(true) }, 'y merge · s as one commit');
  else ask(session, question, { y: run(false) }, 'y merge');
}

export function publish(session: Session): void {
  const { ticket, seq, head } = session.review;
  const run = (draft: boolean) => (): void =>
    decide(session, `Pushing ${seq}…`, async () => {
      const input = { change: ticket, draft, head: head ?? undefined };
      const { url } = await session.ui.command<{ url: string | null }>('pr', input);
      return url ? `${seq} is at ${url}` : `Pushed ${seq}. Open its pull request on your forge.`;
    });
  if (session.change?.url) ask(session, `Push ${seq} to its pull request?`, { y: run(false) }, 'y push');
  else ask(session, `Push ${seq} and open a pull request?`, { y: run(false), d: run(true) }, 'y push · d as a draft');
}

export function cancel(session: Session): void {
  const { ticket, seq } = session.review;
  const run = (): void =>
    decide(session, 'Cancelling…', () => session.ui.command('cancel', { ticket }).then(() => `Cancelled ${seq}.`));
  ask(session, `Cancel ${seq}? Its branch is kept.`, { y: run }, 'y cancel it');
}

export function offerToSend(session: Session): void {
  const item = wholeComment(session);
  session.prompt = { kind: 'send', item, edit: { before: item.comment.text, after: '' }, step: -1 };
}

/** Sends all the comments as one task. They are kept until that has worked. */
export function send(session: Session, step: string | undefined): void {
  const { ui, review, written } = session;
  const { span } = review;
  if (written.length === 0) throw new UserError('Say what to alter, so that the work can be put right.');
  finishWriting(session);
  decide(session, 'Sending…', async () => {
    await ui.command(...commandToSend(review, written, step));
    session.comments = [];
    session.rebuild();
    await session.saver.save({ comments: written.map((it) => ({ ...it, text: '' })), reviewed: span ?? undefined });
    return describeSending(review, written);
  });
}

function ask(session: Session, question: string, answers: Record<string, () => void>, keys: string): void {
  const { length } = session.written;
  const unsent = length > 0 ? ` You have ${plural(length, 'comment')} that nobody will get.` : '';
  session.prompt = { kind: 'confirm', question: question + unsent, answers, hint: `${keys} · any other key no` };
}

/** Closes the review once the work has succeeded, and says what it returns. */
function decide(session: Session, doing: string, work: () => Promise<string>): void {
  const { ui } = session;
  slowly(session, doing, async () => {
    ui.say(await work());
    if (!session.closed) openUnseen(ui, null);
    session.closed = true;
  });
}

/** The person can read on meanwhile, or leave. */
function slowly(session: Session, doing: string, work: () => Promise<void>): void {
  if (session.busy) return;
  session.busy = doing;
  void work()
    .catch((error) =>
      session.closed ? session.ui.say(messageOf(error), 'error') : session.say(messageOf(error), true),
    )
    .finally(() => {
      session.busy = null;
      session.redraw();
    });
}
