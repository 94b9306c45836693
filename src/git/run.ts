import { execa } from 'execa';
import { UserError } from '../support/errors.ts';

/** Where git runs. */
export interface Place {
  top: string;
  env?: Record<string, string>;
}

export interface RunOptions {
  input?: string | Uint8Array;
  /** Exit codes that are answers rather than failures, beside 0. */
  accept?: number[];
  /** Lets the repository's hooks run. They are for what happens on the person's branch, not for our bookkeeping. */
  hooks?: boolean;
  /** `latin1` keeps every byte of a name that is not UTF-8. */
  encoding?: 'utf8' | 'latin1';
  /** Git is ended with `OutputTooLarge` once it has printed more than this. */
  maxBytes?: number;
}

/** A hook or an alias that starts us sets these, and they would aim git at another repository or index. */
const MISLEADING =
  /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|PREFIX|NAMESPACE|DIFF_OPTS|\w+_PATHSPECS)$/;

const SETTINGS = [
  // Housekeeping would go on in the background, holding the panes' descriptors.
  'gc.auto=0',
  'maintenance.auto=false',
  'core.quotePath=false',
  'core.safecrlf=false',
  // This would move files that neither side touched.
  'merge.directoryRenames=false',
  'submodule.recurse=false',
];

/** Ends a filter or a hook that hangs. */
const TIME_LIMIT_MS = 10 * 60_000;

/** Git refused, or could not be run. The message has its own words. */
export class GitError extends UserError {}

export class OutputTooLarge extends GitError {}

function withoutGitVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !MISLEADING.test(name)));
}

export async function runGit(
  { top, env }: Place,
  args: string[],
  { input, accept = [], hooks = false, encoding = 'utf8', maxBytes }: RunOptions = {},
): Promise<{ output: string; code: number; warned: boolean }> {
  const settings = [
    ...SETTINGS,
    ...(hooks ? [] : ['core.hooksPath=/dev/null']),
    // A split index of ours would leave files among the person's, and expire theirs.
    ...(env?.GIT_INDEX_FILE ? ['core.splitIndex=false'] : []),
  ];
  const result = await execa('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: top,
    // Without optional locks, even `git status` leaves the person's index as it is.
    env: { ...withoutGitVariables(process.env), GIT_OPTIONAL_LOCKS: '0', LANGUAGE: 'en', ...env },
    extendEnv: false,
    ...(input === undefined ? { stdin: 'ignore' } : { input }),
    encoding: 'buffer',
    ...(maxBytes && { maxBuffer: maxBytes }),
    stripFinalNewline: false,
    timeout: TIME_LIMIT_MS,
    reject: false,
  });
  const code = result.exitCode ?? -1;
  if (result.isMaxBuffer) throw new OutputTooLarge(`git ${args[0]} failed: it printed more than can be read.`);
  if (code === 0 || accept.includes(code)) {
    return { output: Buffer.from(result.stdout).toString(encoding), code, warned: result.stderr.length > 0 };
  }
  const said = Buffer.concat([result.stderr ?? new Uint8Array(), ...(hooks ? [result.stdout] : [])]).toString();
  const cause = code > 0 ? `exit code ${code}` : result.originalMessage || result.shortMessage;
  throw new GitError(`git ${args[0]} failed: ${said.trim() || cause}`);
}

/** Runs git, and returns what it printed less the last newline. */
export async function git(place: Place, args: string[], options?: RunOptions): Promise<string> {
  return (await runGit(place, args, options)).output.replace(/\n$/, '');
}

/** The fields of output that was asked for with `-z`. */
export function fields(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

export function withEnv<Where extends Place>(place: Where, env: Record<string, string>): Where {
  return { ...place, env: { ...place.env, ...env } };
}
