import { checkedOutAt, moveBranch, requireBranch, tipOf } from '../../git/branches.ts';
import { advanceBranch } from '../../git/checkout.ts';
import { isAncestor } from '../../git/commits.ts';
import { listed } from '../../git/files.ts';
import { commitWithHooks } from '../../git/hooks.ts';
import { CheckoutBusy, currentBranch, type Repository, requireNoOperation } from '../../git/repository.ts';
import { mergeCommits } from '../../git/trees.ts';
import { UserError } from '../../support/errors.ts';
import { oneLine } from '../../support/text.ts';
import { changeBelow } from './change.ts';
import { dropBranch, hasLanded, isFromDo, noteMerge, remoteBaseWith, type Span, spanOf } from './change-branch.ts';
import { withTrailers } from './commit-message.ts';
import { BaseMismatch, type Handoff, messageFor, oneAtATime, requirePassing, saying } from './hand-off.ts';
import { type MergeReport, mergedFiles } from './merge.ts';
import { projectPath, repositoryOf } from './project.ts';
import { finishCommits, rebase } from './rebase.ts';

/** Each time that the base moves during a check, the result is worked out and checked again. */
const TRIES = 5;

const NOT_MERGED = 'Nothing was merged.';

interface MergeRequest extends Handoff {
  squash?: boolean;
  /** For the squashed commit, or the merge commit. */
  message?: string;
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
  return oneAtATime(repository, merge, async () => {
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
  const commit = isIn ? from : await saying(NOT_MERGED, resultOf(repository, merge, span, { into, from }));
  const checked = isIn
    ? []
    : await saying(NOT_MERGED, requirePassing(repository, merge, { head: span.head, commit, base: into }));

  return merge.unlessWithdrawn(async () => {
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
    const files = await mergedFiles(repository, { from, to: commit });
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
    if (folder === repository.top) requireNoOperation(repository);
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
  const mismatch = (paths: string[]): BaseMismatch => {
    const conflicts = paths.map((path) => projectPath(repository, path));
    return new BaseMismatch(`${record.branch} conflicts with ${into} in ${listed(conflicts)}.`, {
      conflicts,
    });
  };
  let span = given;
  if (!(await isAncestor(repository, span.start, from))) {
    const ahead = await remoteBaseWith(repository, into, span.start);
    if (ahead)
      throw new UserError(`${record.branch} builds on commits of ${ahead} that ${into} lacks. Pull those first.`);
    // What it was stacked on has been squashed or cancelled, or the person has rewritten its base.
    if (!record.after && !(isFromDo(request) && into === record.base)) {
      throw new UserError(
        `${record.branch} builds on commits that the current branch lacks, such as ${span.start.slice(0, 10)}. Switch to the branch on which it began, or take them too with \`git merge ${record.branch}\`.`,
      );
    }
    const moved = await rebase(repository, span, from);
    if ('conflicts' in moved) throw mismatch(moved.conflicts);
    span = { start: from, head: moved.head };
  }
  const { tree, conflicts } = await mergeCommits(repository, from, span.head);
  if (conflicts.length > 0) throw mismatch(conflicts);

  const withHooks = <Result>(work: Promise<Result>): Promise<Result> =>
    work.catch((error) => {
      const advice = `If it is about the message, \`agentteam merge ${request.ticket.seq} --squash --message TEXT\` takes your own.`;
      throw error instanceof UserError ? new UserError(`${error.message}\n${advice}`) : error;
    });
  if (squash) {
    const text = message ?? withTrailers(request, messageFor(state, request));
    return (await withHooks(commitWithHooks(repository, { tree, parents: [from], message: text }))).commit;
  }
  const head = await withHooks(finishCommits(repository, span, record.publication?.head));
  if (await isAncestor(repository, from, head)) return head;
  const merged = head === span.head ? { tree, conflicts } : await mergeCommits(repository, from, head);
  if (merged.conflicts.length > 0) throw mismatch(merged.conflicts);
  const text = message ?? withTrailers(request, `Merge: ${oneLine(request.ticket.title)}`);
  return (await withHooks(commitWithHooks(repository, { tree: merged.tree, parents: [from, head], message: text })))
    .commit;
}
