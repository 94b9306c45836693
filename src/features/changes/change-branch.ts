import type { Entry } from '../../board/entry.ts';
import type { History } from '../../board/history.ts';
import { changeOf, isRun } from '../../board/system.ts';
import { checkedOutAt, tipOf } from '../../git/branches.ts';
import { asOurselves, commitTree, isAncestor, mergeBase } from '../../git/commits.ts';
import { statOf } from '../../git/diff.ts';
import { type Repository, resolve } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import type { JournalEvent } from '../../journal/event.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { UserError } from '../../support/errors.ts';
import type { ChangeRecord, Landing } from './change-history.ts';
import { GitHistory } from './history.ts';
import { refName, threadBranch } from './project.ts';

// `merge` works with the server down, and only a server writes the journal. So a change's head, its start and its
// merge are kept in refs, and the journal follows them.

const STARTS = 'refs/agentteam/starts';
export const MERGES = 'refs/agentteam/merges';
const PUBLICATIONS = 'refs/agentteam/publications';

/** A change's own commits are those from `start` to `head`. */
export interface Span {
  start: string;
  head: string;
}

export function isFromDo({ ticket }: Entry): boolean {
  return ticket.fields.via === 'do';
}

/** The record of the change that a ticket is part of, if that has a branch. */
export function recordOf(history: History, entry: Entry): ChangeRecord | undefined {
  return history.of(GitHistory).changes.records.get(changeOf(entry)?.id ?? '');
}

/** Those of the changes that the board lists, which include every one that has unmerged work. */
export function listedRecords({ board, history }: Pick<ProjectState, 'board' | 'history'>): ChangeRecord[] {
  const { records } = history.of(GitHistory).changes;
  return [...board.values()].flatMap((entry) => (isRun(entry) && records.get(entry.id)) || []);
}

/** Whether a ticket's work is done in worktrees, and not in the person's checkout. */
export function isIsolated(entry: Entry, { project, history }: Pick<ProjectState, 'project' | 'history'>): boolean {
  if (project.config.isolation === 'worktree') return true;
  const request = changeOf(entry);
  return request !== null && (isFromDo(request) || recordOf(history, request) !== undefined);
}

/** The branch that a ticket's work goes onto: its change's, or outside a change its thread's. */
export function branchOf(repository: Repository, history: History, entry: Entry): string {
  return recordOf(history, entry)?.branch ?? threadBranch(repository, changeOf(entry)?.id ?? entry.thread);
}

function startRef(repository: Repository, change: string): string {
  return `${STARTS}/${refName(repository, change)}`;
}

export function mergeRef(repository: Repository, change: string): string {
  return `${MERGES}/${refName(repository, change)}`;
}

export function publicationRef(repository: Repository, change: string): string {
  return `${PUBLICATIONS}/${refName(repository, change)}`;
}

/** A remote's copy of a branch, such as `origin/main`, that has this commit. */
export async function remoteBaseWith(repository: Repository, branch: string, commit: string): Promise<string | null> {
  const args = ['for-each-ref', '--count=1', '--format=%(refname:strip=2)', `--contains=${commit}`];
  return (await git(repository, [...args, `refs/remotes/*/${branch}`])) || null;
}

/** Where the base is now. If it has been deleted, the person's HEAD stands in. */
export async function baseTip(repository: Repository, { base }: Pick<ChangeRecord, 'base'>): Promise<string> {
  for (const name of [`refs/heads/${base}`, base, 'HEAD']) {
    const commit = name.startsWith('-') ? null : await resolve(repository, `${name}^{commit}`);
    if (commit) return commit;
  }
  throw new UserError('The current branch has no commit to start from.');
}

/** Null if it has no branch. The person may have rebased it, or merged the base into it, which moves its start. */
export async function spanOf(repository: Repository, record: ChangeRecord): Promise<Span | null> {
  const head = await tipOf(repository, record.branch);
  if (!head) return null;
  const noted = (await resolve(repository, startRef(repository, record.change))) ?? record.start;
  const fork = await mergeBase(repository, head, await baseTip(repository, record)).catch(() => null);
  if (!noted || !(await isAncestor(repository, noted, head))) return { start: fork ?? head, head };
  return { start: fork && fork !== head && (await isAncestor(repository, noted, fork)) ? fork : noted, head };
}

/** Moves the branch and its start together, or creates them if `from` is null. It fails if the branch has moved. */
export async function setSpan(
  repository: Repository,
  { change, branch }: ChangeRecord,
  { start, head }: Span,
  from: string | null,
): Promise<void> {
  const orders = [
    from ? `update refs/heads/${branch} ${head} ${from}` : `create refs/heads/${branch} ${head}`,
    `update ${startRef(repository, change)} ${start}`,
  ];
  await git(repository, ['update-ref', '-m', 'agentteam', '--stdin'], { input: `${orders.join('\n')}\n` });
}

/** The event that says where a change's branch now is. */
export async function movedTo(
  repository: Repository,
  change: string,
  { start, head }: Span,
): Promise<Extract<JournalEvent, { type: 'change-moved' }>> {
  const stat = start === head ? undefined : await statOf(repository, { from: start, to: head });
  return { type: 'change-moved', change, start, head, stat };
}

/** Says what is about to land, so that a crash cannot hide a merge. It counts once `into` has the commit. */
export async function noteMerge(
  repository: Repository,
  change: string,
  { commit, from, head, into }: Required<Landing> & { into: string },
): Promise<void> {
  // Its parents keep a squashed change's own commits for as long as a checkpoint is kept.
  const note = await commitTree(asOurselves(repository), commit, [commit, head], [commit, from, head, into].join(' '));
  await git(repository, ['update-ref', mergeRef(repository, change), note]);
}

/** The merge that a note's subject describes, if it has landed. */
export async function notedMerge(repository: Repository, subject: string): Promise<Required<Landing> | null> {
  const [commit, from, head, into] = subject.split(' ');
  const tip = into && (await tipOf(repository, into));
  return commit && from && head && tip && (await isAncestor(repository, commit, tip)) ? { commit, from, head } : null;
}

/**
 * The merge that a note's subject describes, for a change whose branch is gone. Only a merge that landed deletes the
 * start as well, so this holds though the base has been amended, rebased or reset since.
 */
export async function finishedMerge(
  repository: Repository,
  change: string,
  subject: string,
): Promise<Required<Landing> | null> {
  const [commit, from, head] = subject.split(' ');
  return commit && from && head && !(await resolve(repository, startRef(repository, change)))
    ? { commit, from, head }
    : null;
}

/** Every branch, and note of a merge or a push, by ref: a commit, or a note's subject. */
export async function readRefs(repository: Repository): Promise<Map<string, string>> {
  const format = '--format=%(refname)%00%(objectname)%00%(subject)';
  const lines = (await git(repository, ['for-each-ref', format, 'refs/heads', MERGES, PUBLICATIONS])).split('\n');
  return new Map(
    lines.map((line) => {
      const [ref = '', commit = '', subject = ''] = line.split('\0');
      return [ref, ref.startsWith('refs/heads/') ? commit : subject];
    }),
  );
}

/** Whether this head has been merged, though its branch is still there, as after a crash. */
export async function hasLanded(repository: Repository, { change }: ChangeRecord, { head }: Span): Promise<boolean> {
  const subject = await git(repository, ['for-each-ref', '--format=%(subject)', mergeRef(repository, change)]);
  return (await notedMerge(repository, subject))?.head === head;
}

/** Deletes a change's branch if it is still at the head that was merged, and is not checked out. */
export async function dropBranch(
  repository: Repository,
  { change, branch }: ChangeRecord,
  head: string,
): Promise<void> {
  if ((await tipOf(repository, branch)) !== head || (await checkedOutAt(repository, branch))) return;
  const orders = `delete refs/heads/${branch} ${head}\ndelete ${startRef(repository, change)}\n`;
  await git(repository, ['update-ref', '--stdin'], { input: orders });
}
