import { nextToReview, type Review } from '../../api/review.ts';
import { UserError } from '../../support/errors.ts';
import type { Dialog } from '../dialogs/dialog.tsx';
import { openWhenReady } from '../dialogs/opening.tsx';
import * as threads from '../threads.ts';
import { openDialog, type Ui } from '../ui.ts';
import { activate, pressKey } from './keys.ts';
import { followMouse } from './moves.ts';
import { type ReviewRequest, Session } from './session.ts';
import { ReviewView } from './view.ts';

/** Opens the review of a change or an approval, by its id. */
export function review(ui: Ui, reference: string): void {
  openReview(ui, { reference, thread: true });
}

export function openReview(ui: Ui, request: ReviewRequest): void {
  openWhenReady(ui, 'Opening the review…', async () => {
    const { reference, thread } = request;
    const found = await ui.command<Review>('review-read', { reference, thread });
    const isEmpty = found.files.length === 0 && !found.approval && !found.isChange;
    return isEmpty ? (found.notes[0] ?? `${found.seq} has no changes.`) : reviewScreen(ui, request, found);
  });
}

export function reviewNext(ui: Ui): void {
  const next = nextToReview(ui.store.getState().snapshot.status);
  if (next) review(ui, next);
  else ui.say('Nothing waits for review.');
}

/** For `agentteam review`: the client ends with the review, and leaves its last message in the terminal. */
export async function reviewAlone(ui: Ui, named: string): Promise<void> {
  const reference = named || nextToReview(ui.store.getState().snapshot.status);
  if (!reference) throw new UserError('Nothing waits for review. `agentteam changes` lists the changes.');
  const found = await ui.command<Review>('review-read', { reference, thread: true });
  openDialog(ui, reviewScreen(ui, { reference, thread: true, alone: true }, found));
  const stop = ui.store.subscribe(async ({ dialog, message }) => {
    if (dialog) return;
    stop();
    await ui.rpc.sendRequest(threads.lend);
    if (message) ui.rpc.sendNotification(threads.signal, `${message.text}\n`);
    ui.rpc.sendNotification(threads.detach);
  });
}

function reviewScreen(ui: Ui, request: ReviewRequest, found: Review): Dialog {
  const session = new Session(ui, request, found);
  const view = new ReviewView(session);
  const after = (act: () => void): Dialog | null => {
    // Keys that come together are handled before anything is drawn, and each goes by what the last one showed.
    view.rows(ui.store.getState().size);
    act();
    return session.closed ? null : dialog;
  };
  const dialog: Dialog = {
    fullScreen: true,
    rows: (size) => view.rows(size),
    onKey: (key) => (session.prompt ? typed(key) : after(() => pressKey(session, key))),
    onMouse: (event) =>
      session.prompt || event.action === 'hover'
        ? dialog
        : after(() => followMouse(session, event, () => activate(session))),
    onLeave() {
      session.closed = true;
    },
  };
  const typed: Dialog['onKey'] = (key) => {
    pressKey(session, key);
    return dialog;
  };
  return dialog;
}
