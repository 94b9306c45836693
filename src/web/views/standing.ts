import type { Entry } from '../../board/entry.ts';
import { claimOf, claimsSuccess } from '../../board/rulings.ts';
import { isRun, tasksWithin } from '../../board/system.ts';
import { ApprovalHistory } from '../../features/approvals/index.ts';
import { CheckHistory } from '../../features/checks/index.ts';
import type { PageState } from '../feed.ts';
import { badge, type Html } from './parts.ts';

interface Standing {
  badge: Html;
  /** Why it waits, or why it ended as it did. */
  reason?: string;
}

/** What became of a ticket. A reply's own verdict is only a claim, which a check or the person may have overruled. */
export function standingOf(entry: Entry, { records: { history }, snapshot }: PageState): Standing {
  const { rejected } = history.of(ApprovalHistory);
  const rejection = rejected.get(entry.id);
  if (rejection) return { badge: badge('failed', 'rejected'), reason: `You rejected it: ${rejection.reason}` };
  const change = isRun(entry) && snapshot.status.changes.find(({ id }) => id === entry.id);
  if (change) {
    const last = change.state === 'failed' && tasksWithin(entry).findLast(({ state }) => state === 'failed');
    const why = last ? rejected.get(last.id)?.reason : undefined;
    return { badge: badge(change.state), reason: why ? `You rejected it: ${why}` : change.detail };
  }
  const failure = failedChecks(entry.kind === 'task' ? claimOf(entry) : entry, history.of(CheckHistory));
  if (entry.state) return { badge: badge(entry.state), reason: entry.state === 'failed' ? failure : undefined };
  if (failure !== undefined) return { badge: badge('failed', 'check failed'), reason: failure };
  if (entry.withheld && claimsSuccess(entry))
    return { badge: badge('unknown', entry.replyTo?.pending?.reason === 'check' ? 'being checked' : 'not accepted') };
  return { badge: badge(entry.verdict ?? entry.kind) };
}

function failedChecks(claim: Entry, { checks }: CheckHistory): string | undefined {
  const task = claim.replyTo ?? claim;
  const check = checks
    .get(task.continues ?? task.id)
    ?.findLast((it) => it.claim === claim.id && it.digest === claim.ticket.digest);
  if (!check || check.passed) return undefined;
  return `Did not pass: ${check.results.flatMap(({ name, passed }) => (passed ? [] : name)).join(' and ')}`;
}
