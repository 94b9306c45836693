import { isUnfinished } from '../../board/entry.ts';
import type { History } from '../../board/history.ts';
import { isRun } from '../../board/system.ts';
import type { Project } from '../../config/project.ts';
import { checkedOutAt, moveBranch, tipOf } from '../../git/branches.ts';
import { replaceFiles } from '../../git/checkout.ts';
import { asPerson, commitTree, isAncestor } from '../../git/commits.ts';
import type { ChangedFile } from '../../git/diff.ts';
import { listed } from '../../git/files.ts';
import { type Repository, resolve } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import type { Change } from '../../git/trees.ts';
import { planReverse, planUndo, type UndoPlan } from '../../git/undo.ts';
import { UserError } from '../../support/errors.ts';
import { oneLine } from '../../support/text.ts';
import { hasUnmergedWork } from './change.ts';
import { branchOf, recordOf } from './change-branch.ts';
import { GitHistory } from './history.ts';
import { isInProject, projectPath, repositoryOf, trailersOf, undoRef } from './project.ts';
import { changesOf, type Selection } from './ticket-diff.ts';

export interface UndoReport {
  ticket: string;
  /** What the undo does to each file, relative to the project's root. */
  files: ChangedFile[];
  /** The thread's branch, if the undo is a commit there. Null if it changes the files of the checkout. */
  branch: string | null;
  notes: string[];
}

export interface Undo extends UndoReport {
  /** It refuses if the files or the branch have changed since the report. */
  apply(): Promise<void>;
}

/** Works out how to take back the tasks' changes, or with `redo` their last undo. */
export async function prepareUndo(
  project: Project,
  history: History,
  selection: Selection,
  redo: boolean,
): Promise<Undo> {
  const { head, tasks } = selection;
  const { seq, title } = head.ticket;
  const repository = await repositoryOf(project);
  const inHand = tasks.find((task) => task.holder && isUnfinished(task));
  if (inHand)
    throw new UserError(`${inHand.holder} is still on ${inHand.ticket.seq}. Wait for it, or cancel it first.`);

  // A ref rather than the journal, which only a running server writes.
  const record = undoRef(repository, head.id);
  const last = await resolve(repository, record);
  if (redo && !last) throw new UserError(`${seq} has not been undone.`);
  const { changes, notes, shared } =
    redo && last
      ? { changes: [{ from: `${last}^`, to: last }], notes: [], shared: false }
      : await changesOf(repository, history, selection);

  const branch = branchOf(repository, history, head);
  const change = recordOf(history, head);
  // A change that was moved along with its stack has its work under other commits.
  const isOnBranch = change && !change.adopted && change.landings.length === 0;
  const tip = isOnBranch ? await tipOf(repository, branch) : await unmergedTip(repository, branch, changes);
  const other = tasks.find((task) => task !== head && isRun(task) && hasUnmergedWork(task, { history }));
  if (other)
    throw new UserError(`${other.ticket.seq} is a change with a branch of its own. Undo or cancel that one by itself.`);
  // Beyond the project, an edit in a shared checkout is likelier the person's or another team's.
  const spare = (path: string): boolean => shared && !isInProject(repository, path);
  const plan = tip ? await planReverse(repository, changes, tip) : await planUndo(repository, changes, { spare });
  const left = plan.left.map((path) => projectPath(repository, path));
  if (left.length > 0)
    notes.push(`Left as they are, being submodules, outside the project or ignored before the task: ${listed(left)}.`);
  const moved = (plan.moves ?? []).map(({ to }) => projectPath(repository, to));
  if (moved.length > 0) notes.push(`Ignored files go back with their folder: ${listed(moved)}.`);
  if (plan.files.length === 0) throw new UserError(nothingToDo(history, selection, !redo && last !== null, notes));

  const message = `${redo ? 'Redo' : 'Undo'}: ${oneLine(title)}\n\n${trailersOf(head)}`;
  return {
    ticket: head.id,
    files: plan.files.map(({ path, status }) => ({ path: projectPath(repository, path), status })),
    branch: tip && branch,
    notes,
    async apply() {
      const commit = tip
        ? await commitOn(repository, branch, plan, message)
        : (await replaceFiles(repository, plan, message)).to;
      await git(repository, redo ? ['update-ref', '-d', record] : ['update-ref', record, commit]);
    },
  };
}

/** The tip of the thread's branch, if the changes are there and not yet on the person's. */
async function unmergedTip(repository: Repository, branch: string, changes: Change[]): Promise<string | null> {
  const tip = await tipOf(repository, branch);
  if (!tip) return null;
  let waiting = 0;
  for (const { to } of changes) {
    if ((await isAncestor(repository, to, tip)) && !(await isAncestor(repository, to, 'HEAD'))) waiting++;
  }
  if (waiting > 0 && waiting < changes.length) {
    throw new UserError(
      `Part of this is merged and part is still on ${branch}. Merge the rest, or undo one task at a time.`,
    );
  }
  return waiting > 0 ? tip : null;
}

async function commitOn(
  repository: Repository,
  branch: string,
  { from, to }: UndoPlan,
  message: string,
): Promise<string> {
  const folder = await checkedOutAt(repository, branch);
  if (folder) throw new UserError(`Nothing was changed, because ${branch} is checked out in ${folder}.`);
  const commit = await commitTree(await asPerson(repository), to, [from], message);
  await moveBranch(repository, branch, commit, from);
  return commit;
}

function nothingToDo(history: History, { head }: Selection, undone: boolean, notes: string[]): string {
  const { seq } = head.ticket;
  if (undone) return `${seq} is undone already. \`agentteam undo ${seq} --redo\` brings it back.`;
  const record = history.of(GitHistory).branches.get(head.id);
  if (record && head.state !== 'done') return `${seq} did not pass, so nothing of it is on ${record.onto}.`;
  return [`There is nothing of ${seq} to change.`, ...notes.filter((note) => note.startsWith('Left'))].join(' ');
}
