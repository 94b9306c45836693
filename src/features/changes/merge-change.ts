import { join } from 'node:path';
import type { Entry } from '../../board/entry.ts';
import { stepMarkOf } from '../../board/system.ts';
import { checkedOutAt, moveBranch, requireBranch, tipOf } from '../../git/branches.ts';
import { advanceBranch } from '../../git/checkout.ts';
import { asPerson, commitTree, isAncestor } from '../../git/commits.ts';
import { listed } from '../../git/files.ts';
import { commitWithHooks } from '../../git/hooks.ts';
import { CheckoutBusy, currentBranch, type Repository } from '../../git/repository.ts';
import { changedFiles, filesWithMarkers, mergeCommits } from '../../git/trees.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { UserError } from '../../support/errors.ts';
import { oneLine } from '../../support/text.ts';
import { withFileLock } from '../../support/with-file-lock.ts';
import type { CheckResult } from '../../team/live-team.ts';
import type { RunShell } from '../../team/shell.ts';
import { changeBelow, checksOf, verdictOn } from './change.ts';
import { dropBranch, hasLanded, isFromDo, noteMerge, type Span, spanOf } from './change-branch.ts';
import type { ChangeRecord } from './change-history.ts';
import { checkCommit } from './check-commit.ts';
import { changeMessage } from './commit-message.ts';
import { GitHistory } from './history.ts';
import type { MergeReport } from './merge.ts';
import { projectPath, repositoryOf, trailersOf } from './project.ts';
import { finishCommits, rebase } from './rebase.ts';

/** Each time that the base moves during a check, the result is worked out and checked again. */
const TRIES = 5;

export interface MergeRequest {
  state: ProjectState;
  request: Entry;
  record: ChangeRecord;
  run: RunShell;
  squash?: boolean;
  /** For the squashed commit, or the merge commit. */
  message?: string;
  /** The person takes it as it is, so no check runs. */
  accept?: boolean;
  /** Tells of slow work as it begins. */
  say?(text: string): void;
  /** Runs the last, short part, unless the change has been revised or cancelled meanwhile. */
  commit<Result>(work: () => Promise<Result>): Promise<Result>;
}

/** The change does not fit its base, which a builder can put right. */
export class MergeMisfit extends UserError {
  readonly conflicts: string[];
  readonly results: CheckResult[];

  constructor(message: string, { conflicts = [], results = [] }: { conflicts?: string[]; results?: CheckResult[] }) {
    super(message);
    this.conflicts = conflicts;
    this.results = results;
  }
}

/** Lands a change, if the result passes its checks. Null if it has no branch, or no longer. It is safe to repeat. */
export async function mergeChange(merge: MergeRequest): Promise<MergeReport | null> {
  const repository = await repositoryOf(merge.state.project);
  const below = changeBelow(merge.record, merge.state);
  if (below) {
    const { seq = below.change } = merge.state.board.get(below.change)?.ticket ?? {};
    throw new UserError(
      `Nothing was merged: ${merge.request.ticket.seq} builds on ${seq}. Merge or cancel that one first.`,
    );
  }
  const onWait = (): void => merge.say?.('Another merge is under way. This one follows it.');
  return withFileLock(join(repository.commonDir, 'agentteam-merge.lock'), onWait, async () => {
    for (let tries = 1; ; tries++) {
      try {
        return await attempt(repository, merge);
      } catch (error) {
        if (!(error instanceof CheckoutBusy) || tries === TRIES) throw error;
      }
    }
  });
}

async function attempt(repository: Repository, merge: MergeRequest): Promise<MergeReport | null> {
  const { request, record } = merge;
  const span = await spanOf(repository, record);
  if (!span) return null;
  const { into, isCurrent } = await destination(repository, merge);
  const from = await tipOf(repository, into);
  if (!from) throw new UserError(`${into} has no commits.`);
  const isIn =
    span.head === span.start ||
    (await isAncestor(repository, span.head, from)) ||
    (await hasLanded(repository, record, span));
  const commit = isIn ? from : await resultOf(repository, merge, span, { into, from });
  const checked = isIn ? [] : await check(repository, merge, { head: span.head, commit, into });

  return merge.commit(async () => {
    if (!(await hasLanded(repository, record, span)))
      await noteMerge(repository, record.change, { commit, from, head: span.head, into });
    if (commit !== from && isCurrent) {
      await advanceBranch(repository, { branch: into, from, to: commit });
    } else if (commit !== from) {
      if ((await tipOf(repository, into)) !== from || (await checkedOutAt(repository, into)))
        throw new CheckoutBusy(`Nothing was merged, because ${into} was moved or checked out meanwhile.`);
      await moveBranch(repository, into, commit, from);
    }
    await dropBranch(repository, record, span.head);
    const changed = await changedFiles(repository, { from, to: commit });
    const files = changed.map(({ path, status }) => ({ path: projectPath(repository, path), status }));
    return { ticket: request.id, branch: record.branch, into, commit, files, checked };
  });
}

/** A change from `do` goes to its base, wherever the person is now. Any other goes to the current branch. */
async function destination(
  repository: Repository,
  { request, record }: MergeRequest,
): Promise<{ into: string; isCurrent: boolean }> {
  const { base, branch } = record;
  if (isFromDo(request) && base !== (await currentBranch(repository)) && (await tipOf(repository, base))) {
    const folder = await checkedOutAt(repository, base);
    if (folder)
      throw new UserError(
        `Nothing was merged: ${base} is checked out in ${folder}. Run \`git merge ${branch}\` there.`,
      );
    return { into: base, isCurrent: false };
  }
  const into = await requireBranch(repository);
  if (into === branch) throw new UserError(`You are on ${branch} itself. Switch to ${base} first.`);
  return { into, isCurrent: true };
}

/** The commit that the base would move to. No branch has it yet. */
async function resultOf(
  repository: Repository,
  { state, request, record, squash, message }: MergeRequest,
  given: Span,
  { into, from }: { into: string; from: string },
): Promise<string> {
  const misfit = (paths: string[]): MergeMisfit => {
    const conflicts = paths.map((path) => projectPath(repository, path));
    return new MergeMisfit(`Nothing was merged: ${record.branch} conflicts with ${into} in ${listed(conflicts)}.`, {
      conflicts,
    });
  };
  let span = given;
  if (!(await isAncestor(repository, span.start, from))) {
    // What it was stacked on has been squashed or cancelled, or the person has rewritten its base.
    if (!record.after && !(isFromDo(request) && into === record.base)) {
      throw new UserError(
        `Nothing was merged: ${record.branch} builds on commits that the current branch lacks, such as ${span.start.slice(0, 10)}. Switch to the branch on which it began, or take them too with \`git merge ${record.branch}\`.`,
      );
    }
    const moved = await rebase(repository, span, from);
    if ('conflicts' in moved) throw misfit(moved.conflicts);
    span = { start: from, head: moved.head };
  }
  const { tree, conflicts } = await mergeCommits(repository, from, span.head);
  if (conflicts.length > 0) throw misfit(conflicts);

  const withHooks = <Result>(work: Promise<Result>): Promise<Result> =>
    work.catch((error) => {
      const advice = `If it is about the message, \`agentteam merge ${request.ticket.seq} --squash --message TEXT\` takes your own.`;
      throw error instanceof UserError ? new UserError(`Nothing was merged. ${error.message}\n${advice}`) : error;
    });
  if (squash) {
    const text = message ?? `${messageFor(state, request)}\n\nTicket: ${request.id}`;
    return (await withHooks(commitWithHooks(repository, { tree, parents: [from], message: text }))).commit;
  }
  const head = await withHooks(finishCommits(repository, span));
  if (await isAncestor(repository, from, head)) return head;
  const merged = head === span.head ? { tree, conflicts } : await mergeCommits(repository, from, head);
  if (merged.conflicts.length > 0) throw misfit(merged.conflicts);
  const text = message ?? `Merge: ${oneLine(request.ticket.title)}\n\nTicket: ${request.id}`;
  return (await withHooks(commitWithHooks(repository, { tree: merged.tree, parents: [from, head], message: text })))
    .commit;
}

/** Returns the commands that ran. None need to if the result has just the files on which they have passed. */
async function check(
  repository: Repository,
  { state, request, record, run, accept, say }: MergeRequest,
  { head, commit, into }: { head: string; commit: string; into: string },
): Promise<string[]> {
  const commands = checksOf(request, state);
  if (accept || commands.length === 0) return [];
  const isSame = (await changedFiles(repository, { from: head, to: commit })).length === 0;
  if (isSame && verdictOn(record, head, commands) === 'passed') return [];
  say?.(`Checking the result: ${commands.join(', ')}`);
  const results = await checkCommit(state.project, run, { purpose: 'merge', request, commit, commands });
  const failed = results.find(({ passed }) => !passed);
  if (!failed) return commands;
  const text = `Nothing was merged: \`${failed.name}\` fails on ${record.branch}${isSame ? '' : ` together with ${into}`}.`;
  throw new MergeMisfit(
    [text, failed.detail, failed.log && `All of the output is in ${failed.log}`].filter(Boolean).join('\n'),
    { results },
  );
}

/** A change as a commit message or a pull request tells of it: a subject, and then paragraphs. */
function messageFor(state: ProjectState, request: Entry): string {
  const tasks = request.children.filter(({ id }) => state.history.of(GitHistory).commitsOf([id]).length > 0);
  return changeMessage(state.history, request, tasks, checksOf(request, state));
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
    if (unresolved.length > 0)
      throw new UserError(`Nothing was merged: ${branch} has conflicts in ${listed(unresolved)}.`);
    if ((await changedFiles(repository, { from: head, to: tree })).length === 0) continue;
    const folder = await checkedOutAt(repository, record.branch);
    if (folder) throw new UserError(`Nothing was merged, because ${record.branch} is checked out in ${folder}.`);
    const message = `${changeMessage(history, request, [], [])}\n\nAccepted though it did not pass.\n\n${trailersOf(task)}`;
    await moveBranch(
      repository,
      record.branch,
      await commitTree(await asPerson(repository), tree, [head], message),
      head,
    );
  }
}
