import { formatCost, formatTokens } from '../support/amounts.ts';

export interface RecapEntry {
  title: string;
  /** A commit, a pull request or a reason. It may be empty. */
  detail: string;
  ticket: string | null;
  at: number;
}

/**
 * `done` is work that had no branch to merge, or an item that became a pull request. `ready` and `stuck` are as things
 * stand, however long they have.
 */
export const RECAP_PARTS = ['landed', 'done', 'failed', 'ready', 'stuck'] as const;

/** As `recap --json` prints it. Fields may be added, and are never removed or changed. */
export interface Recap extends Record<(typeof RECAP_PARTS)[number], RecapEntry[]> {
  /** When the person last used the screen. Null if they never have. */
  since: number | null;
  tokens: { total: number; partial: boolean } | null;
  cost: { dollars: number; partial: boolean } | null;
}

/** Such as `2 landed, 1 failed · 410k tokens · $3.20`. Empty if there is nothing to tell. */
export function recapLine(recap: Recap): string {
  const { tokens, cost } = recap;
  const counts = RECAP_PARTS.flatMap((part) => (recap[part].length > 0 ? `${recap[part].length} ${part}` : []));
  return [counts.join(', '), tokens?.total && `${formatTokens(tokens)} tokens`, cost?.dollars && formatCost(cost)]
    .filter(Boolean)
    .join(' · ');
}
