import type { Feature } from '../../team/live-team.ts';
import { InboxHistory } from './history.ts';
import { type InboxItem, inboxOf } from './items.ts';
import { readOldOutcomes, withoutOldOutcomes } from './outcomes.ts';

declare module '../../api/status.ts' {
  interface Status {
    inbox: InboxItem[];
  }
}

export type { InboxItem } from './items.ts';
export { recapOf } from './recap.ts';

/** Puts all that needs the person into one list, and knows what ended while they were away. */
export const inbox: Feature = {
  fold: InboxHistory,
  status(state, soFar) {
    const attention = withoutOldOutcomes(state, soFar);
    return { attention, inbox: inboxOf(state, { ...soFar, attention }) };
  },
  start: () => ({ duties: [readOldOutcomes] }),
};
