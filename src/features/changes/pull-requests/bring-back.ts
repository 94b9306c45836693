import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Entry } from '../../../board/entry.ts';
import { wordsOf } from '../../../board/system.ts';
import { type Comment, type FailedCheck, feedbackOn, logOf } from '../../../forge/feedback.ts';
import { checkedOutAt, moveBranch } from '../../../git/branches.ts';
import { asPerson, commitTree, isAncestor } from '../../../git/commits.ts';
import { listed } from '../../../git/files.ts';
import { branchesAt, fetchCommit, remotesOf } from '../../../git/remotes.ts';
import { type Repository, withTemporaryFolder } from '../../../git/repository.ts';
import { mergeCommits } from '../../../git/trees.ts';
import { UserError } from '../../../support/errors.ts';
import { failureExcerpt } from '../../../team/failure-excerpt.ts';
import { spanOf } from '../change-branch.ts';
import type { ChangeRecord, Publication } from '../change-history.ts';
import { fetchBaseOf, refreshPublication } from './follow.ts';
import { notePublication } from './publication.ts';
import { type Quote, quotedSection, quoteOf } from './quotes.ts';

export interface BroughtBack {
  /** The quotes for a revision. Empty if nothing is new. */
  text: string;
  /** What they quote. A revision lists these under `quotes`, so that none is brought twice. */
  ids: string[];
  hasConflicts: boolean;
  /** Whether others' commits were put on the change's branch. */
  hasCommits: boolean;
}

/** Gathers what has happened to a change's pull request: comments, failed checks, conflicts and others' commits. */
export async function bringBack(
  repository: Repository,
  request: Entry,
  record: ChangeRecord | undefined,
): Promise<BroughtBack> {
  const { seq } = request.ticket;
  const publication = record && (await refreshPublication(repository, record.change));
  if (!record || !publication) throw new UserError(`${seq} has no pull request. \`agentteam pr ${seq}\` opens one.`);
  const { url, state } = publication;
  if (state === 'merged') throw new UserError(`The pull request of ${seq} is merged: ${url}`);
  const feedback = url ? await feedbackOn(repository.top, url) : null;
  const hasCommits = await takeCommits(repository, record, publication);
  if (!url || !feedback) return { text: '', ids: [], hasConflicts: false, hasCommits };
  if (feedback.hasConflicts) await fetchBaseOf(repository, publication);

  const known = new Set(request.replies.flatMap(({ ticket }) => wordsOf(ticket.fields.quotes)));
  const isNew = ({ id }: Comment): boolean => !known.has(id);
  const idOf = ({ name, url }: FailedCheck): string => encodeURIComponent(`${feedback.head} ${name} ${url}`);
  // A new reply makes sense only with the comments before it.
  const threads = feedback.threads.filter(({ comments }) => comments.some(isNew));
  const comments = feedback.comments.filter(isNew);
  const checks = feedback.checks.filter((check) => !known.has(idOf(check)));
  const quotes = [
    ...(await Promise.all(checks.map((check) => quoteOfCheck(repository, url, check)))),
    ...threads.flatMap(({ path, line, comments }) =>
      comments.map((comment) => quoteOf(comment, ` about ${path}${line ? `:${line}` : ''}`)),
    ),
    ...comments.map((comment) => quoteOf(comment)),
  ];
  return {
    text: quotes.length > 0 ? quotedSection(quotes, url) : '',
    ids: [...[...threads.flatMap((it) => it.comments), ...comments].map(({ id }) => id), ...checks.map(idOf)],
    hasConflicts: feedback.hasConflicts,
    hasCommits,
  };
}

async function quoteOfCheck({ top }: Repository, pullRequest: string, check: FailedCheck): Promise<Quote> {
  const log = await logOf(top, pullRequest, check);
  const excerpt =
    log &&
    (await withTemporaryFolder((folder) => {
      writeFileSync(join(folder, 'log'), log);
      return failureExcerpt(join(folder, 'log'));
    }));
  const text = [`${check.name}: ${check.result.toLowerCase()}`, check.url, excerpt?.replace(/^/gm, '    ')];
  return { source: 'A check of the pull request failed', text: text.filter(Boolean).join('\n\n') };
}

/** Puts on a change's branch what others have pushed to it, such as a suggestion that a reviewer committed. */
async function takeCommits(repository: Repository, record: ChangeRecord, publication: Publication): Promise<boolean> {
  const { branch } = publication;
  const remote = (await remotesOf(repository)).find(({ name }) => name === publication.remote);
  const theirs = remote && (await branchesAt(repository, remote.pushUrl)).get(branch);
  const head = (await spanOf(repository, record))?.head;
  if (!remote || !theirs || !head || theirs === publication.head) return false;
  await fetchCommit(repository, remote.pushUrl, branch, theirs);
  const isMissing = !(await isAncestor(repository, theirs, head));
  if (isMissing) {
    const folder = await checkedOutAt(repository, record.branch);
    if (folder) throw new UserError(`${record.branch} is checked out in ${folder}, so it cannot take the new commits.`);
    await moveBranch(repository, record.branch, await joined(repository, record, head, theirs, branch), head);
  }
  await notePublication(repository, record.change, { ...publication, head: theirs });
  return isMissing;
}

async function joined(
  repository: Repository,
  record: ChangeRecord,
  head: string,
  theirs: string,
  branch: string,
): Promise<string> {
  if (await isAncestor(repository, head, theirs)) return theirs;
  const { tree, conflicts } = await mergeCommits(repository, head, theirs);
  if (conflicts.length === 0) return commitTree(await asPerson(repository), tree, [head, theirs], `Merge ${branch}`);
  throw new UserError(
    `What others pushed to ${branch} conflicts with the change in ${listed(conflicts)}. In \`agentteam try ${record.change}\`, run \`git merge ${theirs.slice(0, 12)}\` and resolve it.`,
  );
}
