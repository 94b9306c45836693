import { messageOf, UserError } from '../support/errors.ts';
import { allExist } from './repository.ts';
import { git, type Place, runGit } from './run.ts';

export interface Remote {
  name: string;
  url: string;
  pushUrl: string;
}

export async function remotesOf(repository: Place): Promise<Remote[]> {
  const names = (await git(repository, ['remote'])).split('\n').filter(Boolean);
  return Promise.all(
    names.map(async (name) => ({
      name,
      url: await git(repository, ['remote', 'get-url', '--', name]),
      pushUrl: await git(repository, ['remote', 'get-url', '--push', '--', name]),
    })),
  );
}

/** The remote to which the person's own new branches go. */
export async function pushRemote(repository: Place, remotes: Remote[], base: string): Promise<Remote> {
  const setting = (key: string): Promise<string> => git(repository, ['config', key], { accept: [1] });
  const wanted = [await setting('remote.pushDefault'), 'origin', await setting(`branch.${base}.remote`)];
  const [remote] = [
    ...wanted.flatMap((it) => remotes.filter(({ name }) => name === it)),
    ...(remotes[1] ? [] : remotes),
  ];
  if (remote) return remote;
  throw new UserError(
    remotes.length === 0
      ? 'This repository has no remote. Add one with `git remote add origin URL`.'
      : `There are several remotes (${remotes.map(({ name }) => name).join(', ')}). Choose one with \`git config remote.pushDefault NAME\`.`,
  );
}

/** What a local or remote-tracking branch is called on its remote. Null for a commit. */
export async function nameOnRemote(repository: Place, remotes: Remote[], base: string): Promise<string | null> {
  if (/^[0-9a-f]{40,}$/.test(base)) return null;
  const upstream = await git(repository, ['config', `branch.${base}.merge`], { accept: [1] });
  const tracked = remotes.find(({ name }) => base.startsWith(`${name}/`));
  return upstream.replace(/^refs\/heads\//, '') || (tracked ? base.slice(tracked.name.length + 1) : base);
}

/** The host, and the path such as `acme/shop`, in a remote's address. Null for a folder. */
export function addressOf(url: string): { host: string; path: string } | null {
  const [, host, path] =
    /^(?:https?|ssh|git|git\+ssh):\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/(.+)$/.exec(url) ??
    /^(?:[^/:@]+@)?([^/:]+):(?!\/\/)\/?(.+)$/.exec(url) ??
    [];
  return host && path ? { host: host.toLowerCase(), path: path.replace(/(?:\.git)?\/*$/, '') } : null;
}

/** The commit of each branch at an address, and under `HEAD` the name of its default branch. */
export async function branchesAt(repository: Place, url: string): Promise<Map<string, string>> {
  const listing = await git(repository, ['ls-remote', '--symref', '--', url, 'HEAD', 'refs/heads/*']);
  const tips = [...listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)].map(
    ([, tip = '', name = '']) => [name, tip] as const,
  );
  const head = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
  return new Map([...tips, ...(head ? [['HEAD', head] as const] : [])]);
}

const FETCH = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-prune', '--'];

/** Brings a remote-tracking branch up to date, as `git fetch` would, and returns its ref. */
export async function fetchBranch(repository: Place, remote: string, branch: string): Promise<string> {
  const ref = `refs/remotes/${remote}/${branch}`;
  await git(repository, [...FETCH, remote, `+refs/heads/${branch}:${ref}`]);
  return ref;
}

/** Gets the commit that a branch at an address is known to have. It moves no ref. */
export async function fetchCommit(repository: Place, url: string, branch: string, commit: string): Promise<void> {
  if (!(await allExist(repository, [commit]))) await git(repository, [...FETCH, url, `refs/heads/${branch}`]);
}

/** Pushes one commit, with the person's hooks, only if the branch is still at `from`. Null means that it must be new. */
export async function push(
  repository: Place,
  remote: string,
  { branch, commit, from }: { branch: string; commit: string; from: string | null },
): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const args = [
    'push',
    '--no-follow-tags',
    `--force-with-lease=${ref}:${from ?? ''}`,
    '--',
    remote,
    `${commit}:${ref}`,
  ];
  await runGit(repository, args, { hooks: true }).catch((error) => {
    throw new UserError(`The push to ${remote} was refused:\n${messageOf(error).replace(/^git push failed: /, '')}`);
  });
}
