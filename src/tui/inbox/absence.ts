import { saveLook } from '../../api/last-look.ts';
import type { Recap } from '../../api/recap.ts';
import { openUnseen, type Ui } from '../ui.ts';
import { inboxDialog } from './inbox.tsx';

/** After less than this, the person most likely came back to type, so the summary stays in the status line. */
const LONG_ABSENCE_MS = 15 * 60_000;
/** A link can drop at any moment, so the time is saved as we go. */
const SAVE_MS = 30_000;
const SHOWN_FOR_MS = 120_000;

/**
 * Tells what happened while the person was away, and from then on notes that they are here. One who has `switched`
 * from another project gets the inbox in any case.
 */
export async function welcomeBack(ui: Ui, switched = false): Promise<void> {
  const { store } = ui;
  const recap = await ui.command<Recap>('recap', {}).catch(() => null);
  if (!ui.readOnly) {
    const save = (): void => saveLook(store.getState().snapshot.status);
    save();
    setInterval(save, SAVE_MS);
  }
  const weight = recap ? weightOf(recap) : 'nothing';
  if (weight !== 'nothing') {
    store.setState({ recap });
    setTimeout(() => store.setState({ recap: null }), SHOWN_FOR_MS);
  }
  const { dialog, snapshot } = store.getState();
  const isWanted = weight === 'screen' || (switched && snapshot.status.inbox.length > 0);
  if (isWanted && !dialog) openUnseen(ui, inboxDialog(ui));
}

/** How much of the screen a summary deserves. */
function weightOf({ since, landed, done, failed, ready, stuck }: Recap): 'nothing' | 'line' | 'screen' {
  const ended = [...landed, ...done, ...failed, ...ready.filter(({ at }) => at >= (since ?? 0))];
  const all = [...ended, ...ready, ...stuck];
  const leftAt = since ?? all.reduce((first, { at }) => Math.min(first, at), Date.now());
  if (all.length > 0 && Date.now() - leftAt > LONG_ABSENCE_MS) return 'screen';
  return ended.length > 0 ? 'line' : 'nothing';
}
