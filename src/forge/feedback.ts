import { gh, repoOf } from './gh.ts';

export interface Comment {
  id: string;
  /** Null once the account is deleted. */
  author: { login: string } | null;
  body: string;
  /** Someone has hidden it, as spam or as outdated. */
  isMinimized?: boolean;
}

/** Comments on one place in the diff. */
interface ReviewThread {
  path: string;
  /** Null if it is about a whole file, or a line that has changed since. */
  line: number | null;
  comments: Comment[];
}

export interface FailedCheck {
  name: string;
  url: string;
  result: string;
}

/** What a pull request's readers and checks still ask for. */
export interface Feedback {
  comments: Comment[];
  threads: ReviewThread[];
  checks: FailedCheck[];
  /** The commit that the checks ran on. */
  head: string;
  hasConflicts: boolean;
}

interface Viewed {
  headRefOid: string;
  mergeable: string;
  comments: Comment[];
  reviews: (Comment & { state: string })[];
  /** A check run has the first three fields, and a commit status the others. */
  statusCheckRollup:
    | Partial<Record<'name' | 'conclusion' | 'detailsUrl' | 'context' | 'state' | 'targetUrl', string>>[]
    | null;
}

const FAILURES = ['FAILURE', 'ERROR', 'TIMED_OUT', 'STARTUP_FAILURE'];

/** `gh pr view` has no field for these. With `--paginate`, gh fills in `$endCursor` for each page. */
const THREADS = `query ReviewThreads($owner: String!, $name: String!, $number: Int!, $endCursor: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 50, after: $endCursor) {
        pageInfo { hasNextPage endCursor }
        nodes { isResolved path line comments(first: 100) { nodes { id author { login } body isMinimized } } }
      }
    }
  }
}`;

export async function feedbackOn(folder: string, url: string): Promise<Feedback> {
  const [viewed, threads] = await Promise.all([
    gh(folder, ['pr', 'view', url, '--json', 'headRefOid,mergeable,comments,reviews,statusCheckRollup']),
    unresolvedThreads(folder, url),
  ]);
  const { headRefOid, mergeable, comments, reviews, statusCheckRollup }: Viewed = JSON.parse(viewed);
  const standing = reviews.filter(({ state }) => state !== 'DISMISSED' && state !== 'PENDING');
  return {
    comments: [...standing, ...comments].filter(isShown),
    threads,
    checks: (statusCheckRollup ?? [])
      .map((it) => ({
        name: it.name ?? it.context ?? '',
        url: it.detailsUrl ?? it.targetUrl ?? '',
        result: it.conclusion ?? it.state ?? '',
      }))
      .filter(({ result }) => FAILURES.includes(result)),
    head: headRefOid,
    hasConflicts: mergeable === 'CONFLICTING',
  };
}

async function unresolvedThreads(folder: string, url: string): Promise<ReviewThread[]> {
  const { host, owner, name, number } = repoOf(url);
  const variables = ['-f', `owner=${owner}`, '-f', `name=${name}`, '-F', `number=${number}`, '-f', `query=${THREADS}`];
  const filter = '.data.repository.pullRequest.reviewThreads.nodes[] | select(.isResolved | not) | .comments |= .nodes';
  const lines = await gh(folder, ['api', 'graphql', `--hostname=${host}`, '--paginate', ...variables, '--jq', filter]);
  return lines
    .split('\n')
    .filter(Boolean)
    .map((line): ReviewThread => JSON.parse(line))
    .map((thread) => ({ ...thread, comments: thread.comments.filter(isShown) }));
}

function isShown({ body, isMinimized }: Comment): boolean {
  return body.trim() !== '' && !isMinimized;
}

/** The log of a failed GitHub Actions job. Null for any other check, and for a log that has expired. */
export async function logOf(folder: string, pullRequest: string, { url }: FailedCheck): Promise<string | null> {
  const job = /\/actions\/runs\/\d+\/job\/(\d+)/.exec(url)?.[1];
  if (!job) return null;
  // Whoever reports a check chooses its address, so only the job's number is taken from there.
  const { host, owner, name } = repoOf(pullRequest);
  return gh(folder, ['api', `--hostname=${host}`, `repos/${owner}/${name}/actions/jobs/${job}/logs`]).then(
    (log) => log.replace(/^\ufeff?\d{4}-\S+Z /gm, ''),
    () => null,
  );
}
