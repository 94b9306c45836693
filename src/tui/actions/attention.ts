import { isAtPane } from '../../api/status.ts';
import { visit } from '../inbox/visit.ts';
import type { Ui } from '../ui.ts';

/** Presses this close together go through the list. After longer, it begins at the top again. */
const ROUND_MS = 60_000;

/** What the person has been to in this round, and left as it was. */
const rounds = new WeakMap<Ui, { seen: string[]; at: number }>();

/** Goes to the first thing in the inbox, and at each further press to the next. */
export function goToAttention(ui: Ui): void {
  const { snapshot, focus } = ui.store.getState();
  const { inbox } = snapshot.status;
  const round = rounds.get(ui);
  const seen = round && Date.now() - round.at < ROUND_MS ? round.seen : [];
  const elsewhere = inbox.filter((item) => !isAtPane(item) || item.role !== focus);
  const fresh = elsewhere.find(({ key }) => !seen.includes(key));
  const item = fresh ?? elsewhere[0] ?? inbox[0];
  if (!item) {
    ui.say('Nothing needs you.');
    return;
  }
  rounds.set(ui, { seen: [...(fresh ? seen : []), item.key], at: Date.now() });
  visit(ui, item);
}
