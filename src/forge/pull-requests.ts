import { UserError } from '../support/errors.ts';
import { type GhOptions, gh, type Repo, repoOf } from './gh.ts';

export interface PullRequest {
  url: string;
  state: 'OPEN' | 'CLOSED' | 'MERGED';
  body: string;
  headRefOid: string;
  mergeCommit: { oid: string } | null;
}

/** The branch that a pull request is made from. `owner` is that of the repository to which it was pushed. */
export interface Head {
  owner: string;
  branch: string;
}

const FIELDS = 'url,state,body,headRefOid,mergeCommit';

export async function viewPullRequest(folder: string, url: string, options?: GhOptions): Promise<PullRequest> {
  return JSON.parse(await gh(folder, ['pr', 'view', url, '--json', FIELDS], options));
}

export async function findOpenPullRequest(folder: string, repo: Repo, head: Head): Promise<PullRequest | undefined> {
  const args = ['pr', 'list', repoFlag(repo), `--head=${head.branch}`, '--json', `${FIELDS},headRepositoryOwner`];
  const found: (PullRequest & { headRepositoryOwner: { login: string } | null })[] = JSON.parse(await gh(folder, args));
  // Anyone's fork may have a branch of the same name.
  return found.find((it) => it.headRepositoryOwner?.login.toLowerCase() === head.owner.toLowerCase());
}

/** Returns its address. The branch must have been pushed. */
export async function createPullRequest(
  folder: string,
  repo: Repo,
  { head, base, title, body, draft }: { head: Head; base: string; title: string; body: string; draft: boolean },
): Promise<string> {
  const from = head.owner.toLowerCase() === repo.owner.toLowerCase() ? head.branch : `${head.owner}:${head.branch}`;
  const flags = [
    `--head=${from}`,
    `--base=${base}`,
    `--title=${title}`,
    '--body-file=-',
    ...(draft ? ['--draft'] : []),
  ];
  const printed = await gh(folder, ['pr', 'create', repoFlag(repo), ...flags], { input: body });
  const url = /^https?:\/\/\S+$/m.exec(printed)?.[0];
  if (!url) throw new UserError(`gh pr create named no pull request: ${printed}`);
  return url;
}

/** Not with `gh pr edit`, which also reads the repository's projects, and fails if the login may not. */
export async function editPullRequest(
  folder: string,
  url: string,
  fields: { body?: string; base?: string },
): Promise<void> {
  const { host, owner, name, number } = repoOf(url);
  const args = ['api', `--hostname=${host}`, '--method=PATCH', `repos/${owner}/${name}/pulls/${number}`, '--input=-'];
  await gh(folder, args, { input: JSON.stringify(fields) });
}

function repoFlag({ host, owner, name }: Repo): string {
  return `--repo=${host}/${owner}/${name}`;
}
