import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { current, type Entry, isUnfinished, threadOf } from '../../board/entry.ts';
import type { History } from '../../board/history.ts';
import { stepMarkOf, tasksWithin } from '../../board/system.ts';
import type { Project } from '../../config/project.ts';
import { tipOf } from '../../git/branches.ts';
import { snapshot } from '../../git/checkpoint.ts';
import { commitsBeyond, mergeBase } from '../../git/commits.ts';
import { type ChangedFile, diffOf } from '../../git/diff.ts';
import { allExist, type Repository, readOnly, resolve } from '../../git/repository.ts';
import type { Change } from '../../git/trees.ts';
import { baselineOf, openWorktree, unsavedWork } from '../../git/worktree.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { UserError } from '../../support/errors.ts';
import { stretchesOf } from './attribution.ts';
import { recordOf, spanOf } from './change-branch.ts';
import type { ChangeRecord } from './change-history.ts';
import type { TaskBranch } from './events.ts';
import { GitHistory } from './history.ts';
import { copiesIn, projectPath, repositoryOf, threadBranch, undoRef } from './project.ts';
import { KEEP_DAYS } from './tidy.ts';

/** The tasks that a command is about. */
export interface Selection {
  /** The task that was named, or the first ticket of the thread. */
  head: Entry;
  tasks: Entry[];
  thread: boolean;
  /** Set if they are all of a change that has a branch. */
  change?: ChangeRecord;
}

export interface TicketDiff {
  ticket: string;
  /** Relative to the project's root. */
  files: ChangedFile[];
  patch: string;
  /** What the reader must know in order to judge it. */
  notes: string[];
}

/** A task with all below it and all that they took over from, or else its whole thread. A message means its task. */
export function select(
  { board, history }: Pick<ProjectState, 'board' | 'history'>,
  entry: Entry,
  thread: boolean,
): Selection {
  const task = [entry, entry.replyTo, entry.replyTo?.replyTo].find((it) => it?.kind === 'task') ?? entry;
  const record = recordOf(history, task);
  const request = record && !record.adopted && board.get(record.change);
  // A change is whole in itself, whatever thread it hangs in.
  if (request && (thread || task === request))
    return { head: request, tasks: tasksWithin(request), thread, change: record };
  const head = board.get(thread ? entry.thread : (task.continues ?? task.id)) ?? task;
  const isBelow = (other: Entry | null): boolean =>
    other !== null && (other === head || current(other) === head || isBelow(other.parent));
  const tasks = threadOf(board, head).filter((other) => other.kind === 'task' && (thread || isBelow(other)));
  return { head, tasks, thread };
}

/** What the tasks changed in the shared checkout or on their thread's branch, oldest first. */
export async function changesOf(
  repository: Repository,
  history: History,
  { tasks, change }: Selection,
): Promise<{ changes: Change[]; notes: string[]; shared: boolean }> {
  const git = history.of(GitHistory);
  const ids = new Set(tasks.map(({ id }) => id));
  const now = [...git.working.values()].some((id) => ids.has(id)) ? await snapshot(repository) : '';
  const { changes: shared, beside } = stretchesOf(git.momentsOf(ids), ids, now);
  const committed = git.commitsOf(ids);
  const changes = change ? await wholeChange(repository, change, committed) : [...shared, ...committed];
  if (
    !(await allExist(
      repository,
      changes.flatMap(({ from, to }) => [from, to]),
    ))
  ) {
    throw new UserError(`Its checkpoints are no longer in the repository. They are kept for ${KEEP_DAYS} days.`);
  }
  const others = beside.length > 0 ? `, and by ${beside.join(' and ')}, at work at the same time` : '';
  const notes = [
    shared.length > 0 && `The checkout is shared, so this includes any edits made meanwhile by the person${others}.`,
    existsSync(join(repository.top, '.gitmodules')) && 'Edits inside submodules are not covered.',
  ];
  return { changes, notes: notes.filter((note) => note !== false), shared: shared.length > 0 };
}

/** What a change's merges brought, and then what its branch has: with undos, and commits that the person added. */
async function wholeChange(repository: Repository, record: ChangeRecord, committed: Change[]): Promise<Change[]> {
  const span = record.merged ? null : await spanOf(repository, record);
  const landed = record.landings.flatMap(({ from, commit, head }) => {
    // A forge has merged it, with a commit that may not be here.
    if (!from) return !span && record.start && head ? { from: record.start, to: head } : [];
    return from === commit ? [] : { from, to: commit };
  });
  if (span) return [...landed, { from: span.start, to: span.head }];
  return landed.length > 0 ? landed : committed;
}

/** It writes nothing to the repository, so it works inside an agent's sandbox. */
export async function diffFor(project: Project, history: History, selection: Selection): Promise<TicketDiff> {
  return readOnly(await repositoryOf(project), async (repository) => {
    const { changes, notes } = await changesToShow(project, repository, history, selection);
    const { files, patch } = await diffOf(repository, changes);
    const named = files.map(({ path, status }) => ({ path: projectPath(repository, path), status }));
    return { ticket: selection.head.id, files: named, patch, notes: patch ? notes : [] };
  });
}

/** What the tasks changed, with the work that is still under way. */
export async function changesToShow(
  project: Project,
  repository: Repository,
  history: History,
  selection: Selection,
): Promise<{ changes: Change[]; notes: string[] }> {
  const { head, tasks, thread, change: whole } = selection;
  const { changes: recorded, notes } = await changesOf(repository, history, selection);
  const asBranch = !whole && head.id === head.thread ? await withBranch(repository, head.thread, recorded) : null;
  const changes = asBranch ?? recorded;
  if (!asBranch && (await resolve(repository, undoRef(repository, head.id)))) notes.unshift('This has been undone.');
  // A thread shows what a merge would bring, and what is on its way there. A task shows its work even if it failed.
  const lastTries = new Map(tasks.filter(({ holder }) => holder).map((task) => [stepMarkOf(task)?.step, task]));
  const wasLeft = (task: Entry): boolean =>
    whole?.merged === null &&
    head.state !== 'done' &&
    task.state !== 'done' &&
    lastTries.get(stepMarkOf(task)?.step) === task;
  for (const task of tasks.filter((it) => isUnfinished(it) || (!thread && (it === head || wasLeft(it))))) {
    const record = history.of(GitHistory).branches.get(task.id);
    const change = record && (await unlanded(project, repository, record));
    if (!record || !change) continue;
    changes.push(change);
    notes.push(`The work of ${task.ticket.seq} has not passed, so it is not on ${record.onto}.`);
  }
  return { changes, notes };
}

/** A thread's changes with its unmerged part as its branch has it: with undos, and commits that the person added. */
async function withBranch(repository: Repository, thread: string, changes: Change[]): Promise<Change[] | null> {
  const tip = await tipOf(repository, threadBranch(repository, thread));
  const commits = tip ? await commitsBeyond(repository, 'HEAD', tip) : [];
  const first = commits.find((commit) => commit.thread === thread);
  if (!tip || !first) return null;
  const unmerged = new Set(commits.map(({ commit }) => commit));
  return [...changes.filter(({ to }) => !unmerged.has(to)), { from: first.parent, to: tip }];
}

async function unlanded(
  project: Project,
  main: Repository,
  { branch, onto, worktree: top }: TaskBranch,
): Promise<Change | null> {
  const tip = await tipOf(main, branch);
  if (!tip) return null;
  const from = await mergeBase(main, tip, (await tipOf(main, onto)) ?? 'HEAD');
  const worktree = await openWorktree(main, top).catch(() => null);
  const baseline = worktree && (await baselineOf(worktree));
  const work =
    worktree && baseline?.branch === branch ? await unsavedWork(worktree, baseline, copiesIn(project, worktree)) : null;
  return work || from !== tip ? { from, to: work?.tree ?? tip } : null;
}
