import type { Attention } from '../../api/status.ts';
import { confirm } from '../dialogs/confirm.tsx';
import { openWhenReady } from '../dialogs/opening.tsx';
import { focusOn } from '../focus.ts';
import { attempt, openUnseen, type Ui } from '../ui.ts';
import { readTicket } from './read.ts';
import { review } from './review.ts';

/** Presses this close together go through the list. After longer, it begins at the oldest again. */
const ROUND_MS = 60_000;
const SCREEN_LINES = 5;

/** What the person has been to in this round, and left as it was. */
const rounds = new WeakMap<Ui, { seen: string[]; at: number }>();

/** Goes to the oldest thing that needs the person, and at each further press to the next. */
export function goToAttention(ui: Ui): void {
  const { snapshot, focus } = ui.store.getState();
  const { attention } = snapshot.status;
  const round = rounds.get(ui);
  const seen = round && Date.now() - round.at < ROUND_MS ? round.seen : [];
  const elsewhere = attention.filter(({ kind, role }) => kind !== 'role' || role !== focus);
  const fresh = elsewhere.find(({ key }) => !seen.includes(key));
  const item = fresh ?? elsewhere[0] ?? attention[0];
  if (!item) {
    ui.say('Nothing needs you.');
    return;
  }
  rounds.set(ui, { seen: [...(fresh ? seen : []), item.key], at: Date.now() });
  visit(ui, item);
}

function visit(ui: Ui, { kind, key, text, role, ticket }: Attention): void {
  const run = (command: string, input: Record<string, unknown>, done?: string) => (): void =>
    attempt(ui, () => ui.command(command, input).then(() => done));
  const release = run('release', { ticket }, 'Released.');
  const waiting = ui.store.getState().snapshot.tickets.find(({ id }) => id === ticket)?.waiting;
  focusOn(ui, role);
  openUnseen(ui, null);
  if (kind === 'ticket' && ticket) readTicket(ui, ticket);
  else if (kind === 'approval') review(ui, key);
  else if (kind === 'thread') openUnseen(ui, confirm('Let this thread go on?', text, release));
  else if (kind === 'role') ui.say(text);
  else if (role && waiting?.reason === 'unknown') offerToDeliver(ui, role, text, release);
  else openUnseen(ui, confirm('Dismiss this notice?', text, run('dismiss', { key })));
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
