import { isAtPane } from '../../api/status.ts';
import type { InboxItem } from '../../features/inbox/index.ts';
import { readTicket } from '../actions/read.ts';
import { answerTicket } from '../actions/write.ts';
import { confirm } from '../dialogs/confirm.tsx';
import { openWhenReady } from '../dialogs/opening.tsx';
import { focusOn, showDialogOf } from '../focus.ts';
import { review } from '../review/open.ts';
import { attempt, openUnseen, type Ui } from '../ui.ts';

const SCREEN_LINES = 5;

/** Opens what an item is about. A question opens to be read, or with `answerAtOnce` in the form for its answer. */
export function visit(ui: Ui, item: InboxItem, { answerAtOnce = false } = {}): void {
  const { kind, key, title, role, ticket } = item;
  const release = (): void => attempt(ui, () => ui.command('release', { ticket }).then(() => 'Released.'));
  const waiting = ui.store.getState().snapshot.tickets.find(({ id }) => id === ticket)?.waiting;
  if (role && (kind === 'exited' || kind === 'unreachable' || kind === 'notice')) focusOn(ui, role);
  if (role && kind === 'dialog') showDialogOf(ui, role);
  if (isAtPane(item)) {
    openUnseen(ui, null);
    ui.say(title);
  } else if (kind === 'approval') review(ui, key);
  else if (kind === 'held') openUnseen(ui, confirm('Let this thread go on?', title, release));
  else if (kind === 'notice' || !ticket) {
    if (role && waiting?.reason === 'unknown') offerToDeliver(ui, role, title, release);
    else
      openUnseen(
        ui,
        confirm('Dismiss this notice?', title, () => clear(ui, item)),
      );
  } else if (kind === 'ready' || kind === 'stuck') review(ui, ticket);
  else if (kind === 'question' && answerAtOnce) answerTicket(ui, ticket);
  else readTicket(ui, ticket);
}

/** Whether it only tells the person of something. All else stays until it is dealt with. */
export function isClearable({ kind }: InboxItem): boolean {
  return kind === 'notice' || kind === 'message' || kind === 'failed';
}

export function clear(ui: Ui, { kind, key, ticket }: InboxItem): void {
  attempt(ui, async () => {
    await (kind === 'notice' ? ui.command('dismiss', { key }) : ui.command('mark-read', { ticket }));
    return undefined;
  });
}

/** The question covers the pane, so it quotes the screen that the person is to vouch for. */
function offerToDeliver(ui: Ui, role: string, reason: string, deliver: () => void): void {
  openWhenReady(ui, 'Reading its screen…', async () => {
    const { text } = await ui.command<{ text: string }>('capture', { role });
    const lines = text.split('\n').filter((line) => line.trim());
    const quoted = lines.slice(-SCREEN_LINES).map((line) => `> ${line.trim()}`);
    const warning = 'Its prompt would be pasted there, and Enter pressed.';
    return confirm('Deliver it anyway?', [`${reason} ${warning}`, '', ...quoted].join('\n'), deliver);
  });
}
