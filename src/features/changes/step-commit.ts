import type { Entry } from '../../board/entry.ts';
import { changeOf } from '../../board/system.ts';
import { keepTree } from '../../git/checkpoint.ts';
import { asPerson, commitTree, isAncestor, treeOf } from '../../git/commits.ts';
import { type Repository, resolve } from '../../git/repository.ts';
import { changedFiles } from '../../git/trees.ts';
import { UserError } from '../../support/errors.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { changeBelow } from './change.ts';
import { movedTo, setSpan, spanOf } from './change-branch.ts';
import type { ChangeRecord } from './change-history.ts';
import { taskMessage, withTrailers } from './commit-message.ts';
import type { TaskBranch } from './events.ts';
import { trailersOf } from './project.ts';
import { targetOf } from './update.ts';

/** Creates a change's branch: on the change below it, or where its base is now. */
export async function startBranch(team: LiveTeam, main: Repository, change: ChangeRecord): Promise<string> {
  const state = team.store.getState();
  const below = changeBelow(change, state);
  const start = (below && (await resolve(main, `refs/heads/${below.branch}`))) ?? (await targetOf(main, change, state));
  await setSpan(main, change, { start, head: start }, null);
  team.record({ type: 'change-moved', change: change.change, start, head: start });
  return start;
}

interface PassedWork {
  task: Entry;
  branch: TaskBranch;
  /** The tip of the change's branch. */
  head: string;
  /** The tip of the task's branch, and what the change's files are with it. */
  tip: string;
  tree: string;
  /** The commands that passed on the files of `tip`. */
  checks: string[];
}

/** Commits a task's work on its change's branch, and returns the branch's new tip. */
export async function commitOnChange(
  team: LiveTeam,
  main: Repository,
  change: ChangeRecord,
  { task, branch, head, tip, tree, checks }: PassedWork,
): Promise<string> {
  const { history } = team.store.getState();
  const span = await spanOf(main, change);
  if (!span || span.head !== head) throw new UserError(`${change.branch} has moved meanwhile.`);
  const target = change.update?.target;
  const isUpdate = target !== undefined && target !== span.start && (await isAncestor(main, target, tip));
  let next = span;
  if (isUpdate || (await changedFiles(main, { from: head, to: tree })).length > 0) {
    // A change that is moved off another leaves that one's commits behind.
    const leavesStack = isUpdate && !(await isAncestor(main, span.start, target));
    if (leavesStack) await keepTree(main, await treeOf(main, head), `${change.change} before its update`, head);
    const parents = !isUpdate ? [head] : leavesStack ? [target] : [head, target];
    const isFirst = span.start === head || leavesStack;
    const request = changeOf(task) ?? task;
    const text = taskMessage(history, { request, task, isFirst, checks });
    const message = withTrailers(request, text, `${trailersOf(task)}\nRole: ${branch.role}`);
    next = {
      start: isUpdate ? target : span.start,
      head: await commitTree(await asPerson(main), tree, parents, message),
    };
    // Journaled first, as after a crash no trailer may say whose commit it is. What the base brought is not the task's.
    team.record({ type: 'committed', ticket: task.id, from: isUpdate ? branch.start : head, to: next.head });
    await setSpan(main, change, next, head);
  }
  if (next.head !== change.head) team.record(await movedTo(main, change.change, next));
  if (checks.length > 0 && (await changedFiles(main, { from: tip, to: next.head })).length === 0) {
    const results = checks.map((name) => ({ name, passed: true }));
    team.record({ type: 'change-checked', change: change.change, head: next.head, results });
  }
  return next.head;
}
