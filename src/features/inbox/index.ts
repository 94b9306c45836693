import type { Feature } from '../../team/live-team.ts';
import { InboxHistory } from './history.ts';
import { type InboxItem, inboxOf, withoutOldOutcomes } from './items.ts';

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
  status: (state, soFar) => ({ inbox: inboxOf(state, soFar), attention: withoutOldOutcomes(state, soFar) }),
};
