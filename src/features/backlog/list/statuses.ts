import { append } from '../../../support/collections.ts';
import { oneLine } from '../../../support/text.ts';

const DONE = /^(?:done|passing|passed|completed?)$/;
const SKIPPED = /^(?:superseded|cancell?ed|deferred|postponed|skipped|dropped|obsolete|duplicate|won'?t(?:fix|do))$/;
const OPEN = /^(?:|pending|todo|open|new|planned|ready|backlog|notstarted|inprogress|failing|failed)$/;
const MOST_NAMED = 5;

/** What an item's `status` means, however it is spaced or capitalized. */
export function meaningOf(status: string): 'done' | 'skipped' | 'open' | 'unknown' {
  const word = status.toLowerCase().replace(/[\s_-]/g, '');
  if (DONE.test(word)) return 'done';
  if (SKIPPED.test(word)) return 'skipped';
  return OPEN.test(word) ? 'open' : 'unknown';
}

/** A warning for each status that we do not know, and whose items would be built. */
export function unknownStatuses({ items }: { items: { id: string; done: boolean; status: string }[] }): string[] {
  const ids = new Map<string, string[]>();
  for (const { id, done, status } of items) if (!done && meaningOf(status) === 'unknown') append(ids, status, id);
  return [...ids].map(([status, all]) => {
    const names =
      all.slice(0, MOST_NAMED).join(', ') + (all.length > MOST_NAMED ? ` and ${all.length - MOST_NAMED} more` : '');
    return `The status "${oneLine(status)}" is not known, and counts as still to build: ${names}. "deferred" leaves an item out.`;
  });
}
