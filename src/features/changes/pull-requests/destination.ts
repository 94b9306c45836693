import { currentRepo, GhUnusable, looksLikeGitHub, type Repo } from '../../../forge/gh.ts';
import {
  addressOf,
  branchesAt,
  fetchBranch,
  nameOnRemote,
  pushRemote,
  type Remote,
  remotesOf,
} from '../../../git/remotes.ts';
import type { Repository } from '../../../git/repository.ts';
import { UserError } from '../../../support/errors.ts';

/** Where a change is pushed, and what its pull request is for. */
export interface Destination {
  remote: Remote;
  /** The remote's branches, with their commits. */
  branches: Map<string, string>;
  /** Null on another forge, where the person opens the pull request. */
  repo: Repo | null;
  /** The branch that it is for, by its name there and by its remote-tracking ref, which has just been fetched. */
  base: string;
  baseRef: string;
}

interface Wish {
  /** The change's own base. */
  base: string;
  /** The remote's branch to use instead. */
  onto?: string;
  /** The remote that it went to before. */
  remote?: string;
  pushOnly?: boolean;
}

export async function destinationOf(repository: Repository, wish: Wish): Promise<Destination> {
  const remotes = await remotesOf(repository);
  const remote = remotes.find(({ name }) => name === wish.remote) ?? (await pushRemote(repository, remotes, wish.base));
  const repo = wish.pushOnly ? null : await repoFor(repository, remote);
  // With a fork, the branch goes to one remote and the pull request to another.
  const isRepo = ({ url }: Remote): boolean =>
    addressOf(url)?.path.toLowerCase() === `${repo?.owner}/${repo?.name}`.toLowerCase();
  const upstream = [remote, ...remotes].find(isRepo) ?? remote;
  const branches = await branchesAt(repository, remote.pushUrl);
  const bases = upstream.url === remote.pushUrl ? branches : await branchesAt(repository, upstream.url);
  const base = wish.onto ?? (await nameOnRemote(repository, remotes, wish.base)) ?? bases.get('HEAD') ?? wish.base;
  if (base === 'HEAD' || !bases.has(base))
    throw new UserError(`${upstream.name} has no branch ${base}. Push that first, or name another with --base.`);
  return { remote, branches, repo, base, baseRef: await fetchBranch(repository, upstream.name, base) };
}

/** Only gh knows which hosts are GitHub's. But for a remote that is plainly elsewhere, nobody needs gh. */
async function repoFor(repository: Repository, { url }: Remote): Promise<Repo | null> {
  const host = addressOf(url)?.host ?? '';
  try {
    const repo = await currentRepo(repository.top);
    // A name with no dot is an alias in the person's SSH config.
    return host.includes('.') && host !== repo.host && !looksLikeGitHub(host) ? null : repo;
  } catch (error) {
    if (!(error instanceof GhUnusable)) throw error;
    if (looksLikeGitHub(host)) throw new UserError(`${error.message} Without gh, --push-only pushes the branch.`);
    return null;
  }
}
