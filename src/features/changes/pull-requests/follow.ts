import { viewPullRequest } from '../../../forge/pull-requests.ts';
import { isAncestor } from '../../../git/commits.ts';
import { fetchBranch, remotesOf } from '../../../git/remotes.ts';
import type { Repository } from '../../../git/repository.ts';
import type { ProjectState } from '../../../routing/plan-input.ts';
import type { Duty } from '../../../team/live-team.ts';
import { listedRecords } from '../change-branch.ts';
import type { ChangeRecord, Publication } from '../change-history.ts';
import { observeLive } from '../observe.ts';
import { repositoryOf } from '../project.ts';
import { notePublication, readPublication } from './publication.ts';

/** Thirty requests an hour for each pull request, of the 5,000 that GitHub allows. */
const POLL_MS = 120_000;
/** `changes` waits for the answer, so a bad connection must not hold it up for long. */
const PATIENCE_MS = 5000;

/** Asks GitHub now and then what has become of the open pull requests. */
export function followPullRequests(): Duty {
  let due = 0;
  return (team, state) => {
    if (state.now < due || withOpenPullRequest(state).length === 0) return;
    due = state.now + POLL_MS;
    team.inBackground('follow pull requests', async () => {
      await refreshPullRequests(state);
      await observeLive(team);
    });
  };
}

/** Notes each pull request that has been merged or closed. One that cannot be asked about stays as it was. */
export async function refreshPullRequests(state: ProjectState): Promise<void> {
  await Promise.allSettled(
    withOpenPullRequest(state).map(async ({ change }) => {
      const needsResult = listedRecords(state).some(({ after }) => after === change);
      await refreshPublication(await repositoryOf(state.project), change, { timeout: PATIENCE_MS, needsResult });
    }),
  );
}

interface Refresh {
  /** False leaves gh out of it. */
  ask?: boolean;
  timeout?: number;
  /** Another change will be moved onto the merge, so that is fetched. */
  needsResult?: boolean;
}

export async function refreshPublication(
  repository: Repository,
  change: string,
  { ask = true, timeout, needsResult }: Refresh = {},
): Promise<Publication | null> {
  const known = await readPublication(repository, change);
  if (!ask || !known?.url || known.state === 'merged') return known;
  const { state, mergeCommit, headRefOid } = await viewPullRequest(repository.top, known.url, { timeout });
  const now: Publication = { ...known, state: state === 'MERGED' ? 'merged' : state === 'OPEN' ? 'open' : 'closed' };
  if (now.state === known.state) return known;
  if (now.state === 'merged') {
    now.mergedAs = mergeCommit?.oid ?? headRefOid;
    // A push may have come just after the merge. Commits that others added are not here to be compared.
    if (await isAncestor(repository, headRefOid, known.head).catch(() => false)) now.head = headRefOid;
    if (needsResult) await fetchBaseOf(repository, known).catch(() => {});
  }
  // `pr` may have pushed again meanwhile.
  const latest = await readPublication(repository, change);
  if (latest?.head !== known.head || latest.url !== known.url) return latest;
  await notePublication(repository, change, now);
  return now;
}

export async function fetchBaseOf(repository: Repository, { base, baseRef }: Publication): Promise<void> {
  const remote = (await remotesOf(repository)).find(({ name }) => baseRef === `refs/remotes/${name}/${base}`);
  if (remote) await fetchBranch(repository, remote.name, base);
}

function withOpenPullRequest(state: ProjectState): ChangeRecord[] {
  return listedRecords(state).filter(({ merged, publication }) => !merged && publication?.state === 'open');
}
