import { saveLook } from '../../api/last-look.ts';
import type { Recap } from '../../api/recap.ts';
import * as threads from '../threads.ts';
import { openUnseen, type Ui } from '../ui.ts';
import { inboxDialog } from './inbox.tsx';

/** After less than this, the person most likely came back to type, so the summary stays in the status line. */
const LONG_ABSENCE_MS = 15 * 60_000;
/** A link can drop at any moment, so the time is saved as we go. */
const LOOK_MS = 30_000;
/** The summary leaves the status line when the person has been here this many times that long. */
const SHOWN_FOR_LOOKS = 3;

/**
 * Tells what happened while the person was away, and from then on notes that they are here. One who has `switched`
 * from another project gets the inbox in any case.
 */
export async function welcomeBack(ui: Ui, switched = false): Promise<void> {
  const { store } = ui;
  const recap = await fetchRecap(ui);
  const weight = recap ? weightOf(recap) : 'nothing';
  if (weight !== 'nothing') store.setState({ recap });
  followPresence(ui);
  const { dialog, snapshot } = store.getState();
  const isWanted = weight === 'screen' || (switched && snapshot.status.inbox.length > 0);
  if (isWanted && !dialog) openUnseen(ui, inboxDialog(ui));
}

/**
 * A client that is attached proves nothing: its link may have hung, or the person be asleep. So only keys and clicks
 * count as being here, and after a long while without, the status line sums up what has ended since.
 */
function followPresence(ui: Ui): void {
  const { store, rpc, readOnly } = ui;
  let summedUp = store.getState().snapshot;
  let looksLeft = SHOWN_FOR_LOOKS;
  const save = (): void => {
    if (!readOnly) saveLook(store.getState().snapshot.status);
  };
  const look = async (): Promise<void> => {
    const quietFor = await rpc.sendRequest(threads.quietFor);
    const { snapshot, recap: shown } = store.getState();
    if (quietFor < LOOK_MS) {
      save();
      if (shown && --looksLeft <= 0) store.setState({ recap: null });
    } else if (quietFor > LONG_ABSENCE_MS && snapshot !== summedUp) {
      summedUp = snapshot;
      looksLeft = SHOWN_FOR_LOOKS;
      const recap = await fetchRecap(ui);
      if (recap && weightOf(recap) !== 'nothing') store.setState({ recap });
    }
  };
  save();
  setInterval(look, LOOK_MS);
}

function fetchRecap(ui: Ui): Promise<Recap | null> {
  return ui.command<Recap>('recap', {}).catch(() => null);
}

/** How much of the screen a summary deserves. */
function weightOf({ since, landed, done, failed, ready, stuck }: Recap): 'nothing' | 'line' | 'screen' {
  const ended = [...landed, ...done, ...failed, ...ready.filter(({ at }) => at >= (since ?? 0))];
  const all = [...ended, ...ready, ...stuck];
  const leftAt = since ?? all.reduce((first, { at }) => Math.min(first, at), Date.now());
  if (all.length > 0 && Date.now() - leftAt > LONG_ABSENCE_MS) return 'screen';
  return ended.length > 0 ? 'line' : 'nothing';
}
