import { execa } from 'execa';
import { UserError } from '../support/errors.ts';

/** The exit code with which gh asks for a login. */
const NO_LOGIN = 4;
const TIME_LIMIT_MS = 60_000;

/** The person may have gh colour its JSON, or ask questions, even in a pipe. */
const PLAIN = {
  NO_COLOR: '1',
  CLICOLOR_FORCE: undefined,
  GH_FORCE_TTY: undefined,
  GH_DEBUG: undefined,
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
};

/** gh is missing, is not logged in, or knows none of the repository's remotes. */
export class GhUnusable extends UserError {}

export interface GhOptions {
  input?: string;
  timeout?: number;
}

/** Runs the person's own gh in a checkout, and returns what it printed. No shell sees the arguments. */
export async function gh(
  folder: string,
  args: string[],
  { input = '', timeout = TIME_LIMIT_MS }: GhOptions = {},
): Promise<string> {
  const result = await execa('gh', args, { cwd: folder, env: PLAIN, input, timeout, reject: false });
  if (result.exitCode === 0) return result.stdout;
  if (result.code === 'ENOENT')
    throw new GhUnusable('The gh program is not installed, or not on PATH. https://cli.github.com has it.');
  if (/none of the git remotes|no git remotes/.test(result.stderr))
    throw new GhUnusable(
      'No remote of this repository is on a GitHub host that gh is logged in to. See `gh auth status`.',
    );
  if (result.exitCode === NO_LOGIN || /HTTP 401/.test(result.stderr))
    throw new GhUnusable('gh is not logged in. Run `gh auth login`.');
  const said = result.timedOut ? 'it gave no answer in time' : result.stderr.trim() || result.shortMessage;
  throw new UserError(`gh ${args[0] === 'api' ? 'api' : args.slice(0, 2).join(' ')} failed: ${said}`);
}

/** A repository on GitHub. */
export interface Repo {
  host: string;
  owner: string;
  name: string;
}

/** The repository in the address of its page, or of one of its pull requests or issues, with that one's number. */
export function repoOf(url: string): Repo & { number: string } {
  const { host, pathname } = new URL(url);
  const [, owner = '', name = '', , number = ''] = pathname.split('/');
  return { host, owner, name, number };
}

/** The repository to which gh sends a checkout's pull requests: for a fork, usually the one it was forked from. */
export async function currentRepo(folder: string): Promise<Repo> {
  return repoOf(JSON.parse(await gh(folder, ['repo', 'view', '--json', 'url'])).url);
}

export function looksLikeGitHub(host: string): boolean {
  return /github|\.ghe\.com$/.test(host) || host === process.env.GH_HOST?.toLowerCase();
}
