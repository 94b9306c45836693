import { join } from 'node:path';
import type { Entry } from '../../board/entry.ts';
import { stepMarkOf } from '../../board/system.ts';
import { checkedOutAt, moveBranch, tipOf } from '../../git/branches.ts';
import { asPerson, commitTree } from '../../git/commits.ts';
import { listed } from '../../git/files.ts';
import type { Repository } from '../../git/repository.ts';
import { changedFiles, filesWithMarkers, mergeCommits } from '../../git/trees.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { UserError } from '../../support/errors.ts';
import { withFileLock } from '../../support/with-file-lock.ts';
import type { CheckResult } from '../../team/live-team.ts';
import type { RunShell } from '../../team/shell.ts';
import { checksOf, verdictOn } from './change.ts';
import type { ChangeRecord } from './change-history.ts';
import { checkCommit } from './check-commit.ts';
import { changeMessage, withTrailers } from './commit-message.ts';
import { GitHistory } from './history.ts';
import { repositoryOf, trailersOf } from './project.ts';

// What `merge` and `pr` share: both hand a change over, and only as a tree that has been checked.

export interface Handoff {
  state: ProjectState;
  request: Entry;
  record: ChangeRecord;
  run: RunShell;
  /** The person takes it as it is, so no check runs. */
  accept?: boolean;
  /** Reports slow work as it begins. */
  say?(text: string): void;
  /** Runs the short part that moves refs, unless the change has been revised or cancelled meanwhile. */
  unlessWithdrawn<Result>(work: () => Promise<Result>): Promise<Result>;
}

/** The change does not fit its base, which a builder can put right. */
export class BaseMismatch extends UserError {
  readonly conflicts: string[];
  readonly results: CheckResult[];

  constructor(message: string, { conflicts = [], results = [] }: { conflicts?: string[]; results?: CheckResult[] }) {
    super(message);
    this.conflicts = conflicts;
    this.results = results;
  }
}

/** One merge or push at a time in a repository, whichever process makes it. */
export function oneAtATime<Result>(
  repository: Repository,
  { say }: Pick<Handoff, 'say'>,
  work: () => Promise<Result>,
): Promise<Result> {
  const onWait = (): void => say?.('Another merge or push is under way. This one follows it.');
  return withFileLock(join(repository.commonDir, 'agentteam-merge.lock'), onWait, work);
}

/** Puts a sentence before the message with which some work is refused. */
export async function saying<Result>(sentence: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof UserError) error.message = `${sentence} ${error.message}`;
    throw error;
  }
}

/** Checks `commit`, and returns the commands that ran. None need to if it has just the files that passed as `head`. */
export async function requirePassing(
  repository: Repository,
  { state, request, record, run, accept, say }: Handoff,
  { head, commit, base }: { head: string; commit: string; base: string },
): Promise<string[]> {
  const commands = checksOf(request, state);
  if (accept || commands.length === 0) return [];
  const isSame = (await changedFiles(repository, { from: head, to: commit })).length === 0;
  if (isSame && verdictOn(record, head, commands) === 'passed') return [];
  say?.(`Checking the result: ${commands.join(', ')}`);
  const results = await checkCommit(state, run, { purpose: 'merge', request, commit, commands });
  const failed = results.find(({ passed }) => !passed);
  if (!failed) return commands;
  const text = `\`${failed.name}\` fails on ${record.branch}${isSame ? '' : ` together with ${base}`}.`;
  const lines = [text, failed.detail, failed.log && `All of the output is in ${failed.log}`];
  throw new BaseMismatch(lines.filter(Boolean).join('\n'), { results });
}

/** A change as a commit message or a pull request tells of it: a subject, and then paragraphs. */
export function messageFor(state: ProjectState, request: Entry): string {
  const { history } = state;
  const builders = request.children.filter(({ id }) => history.of(GitHistory).commitsOf([id]).length > 0);
  const record = history.of(GitHistory).changes.records.get(request.id);
  const checks = checksOf(request, state);
  const hasPassed = record?.checked && verdictOn(record, record.checked.head, checks) === 'passed';
  return changeMessage(history, request, builders, hasPassed && request.state !== 'failed' ? checks : []);
}

/** Commits, on a change's branch, the work of the steps that failed, for a person who accepts it as it is. */
export async function takeFailedWork(
  { project, history }: ProjectState,
  request: Entry,
  record: ChangeRecord,
): Promise<void> {
  const repository = await repositoryOf(project);
  const latest = new Map(request.children.map((task) => [stepMarkOf(task)?.step, task]));
  for (const task of latest.values()) {
    const branch = task.state === 'failed' && history.of(GitHistory).branches.get(task.id)?.branch;
    const [head, tip] = [await tipOf(repository, record.branch), branch && (await tipOf(repository, branch))];
    if (!head || !tip) continue;
    const { tree, conflicts } = await mergeCommits(repository, head, tip);
    const files = [...(record.update?.files ?? []), ...(history.of(GitHistory).conflicts.get(task.id) ?? [])];
    const unresolved = [...conflicts, ...(await filesWithMarkers(repository, tree, files))];
    if (unresolved.length > 0) throw new UserError(`${branch} has conflicts in ${listed(unresolved)}.`);
    if ((await changedFiles(repository, { from: head, to: tree })).length === 0) continue;
    const folder = await checkedOutAt(repository, record.branch);
    if (folder) throw new UserError(`${record.branch} is checked out in ${folder}.`);
    const message = withTrailers(
      request,
      `${changeMessage(history, request, [], [])}\n\nAccepted though it did not pass.`,
      trailersOf(task),
    );
    await moveBranch(
      repository,
      record.branch,
      await commitTree(await asPerson(repository), tree, [head], message),
      head,
    );
  }
}
