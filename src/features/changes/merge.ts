import { type Entry, threadOf } from '../../board/entry.ts';
import { dropMerged, mergeIntoCurrent, requireBranch, tipOf } from '../../git/branches.ts';
import { commitsBeyond } from '../../git/commits.ts';
import { type ChangedFile, renamesIn } from '../../git/diff.ts';
import type { Repository } from '../../git/repository.ts';
import { type Change, changedFiles } from '../../git/trees.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { rolesOf, rulesFor } from '../../routing/rules.ts';
import { UserError } from '../../support/errors.ts';
import { oneLine } from '../../support/text.ts';
import type { RunShell } from '../../team/shell.ts';
import { checkCommit } from './check-commit.ts';
import { projectPath, repositoryOf, threadBranch } from './project.ts';

export interface MergeReport {
  ticket: string;
  branch: string;
  /** The person's branch. */
  into: string;
  commit: string;
  files: ChangedFile[];
  /** The commands that passed on the result. None run if it has just the files that were checked before. */
  checked: string[];
}

interface ThreadMerge {
  state: ProjectState;
  /** The thread's first ticket. */
  first: Entry;
  /** The branch, if the journal names it. */
  named?: string;
  /** Runs the checks. Without it, the person takes the result as it is. */
  run?: RunShell;
}

/** Merges a thread's branch, if the result passes the checks that its tasks did. Null if it has none, or no longer. */
export async function mergeBranchOf({ state, first, named, run }: ThreadMerge): Promise<MergeReport | null> {
  const { project } = state;
  const repository = await repositoryOf(project);
  const branch = named ?? threadBranch(repository, first.thread);
  const tip = await tipOf(repository, branch);
  if (!tip) return null;
  await requireBranch(repository);
  const [oldest] = await commitsBeyond(repository, 'HEAD', tip);
  if (oldest && oldest.thread !== first.thread) {
    throw new UserError(
      `Nothing was merged: ${branch} builds on commits that the current branch lacks, such as ${oldest.commit.slice(0, 10)}. Switch to the branch on which the thread began, or take them too with \`git merge ${branch}\`.`,
    );
  }
  const message = `Merge: ${oneLine(first.ticket.title)}\n\nTicket: ${first.id}`;
  let checked: string[] = [];
  const { into, from, commit } = await mergeIntoCurrent(repository, branch, message, async (result) => {
    if (!run || (await changedFiles(repository, { from: tip, to: result })).length === 0) return;
    checked = checksOfThread(first, state);
    if (checked.length === 0) return;
    const results = await checkCommit(state, run, {
      purpose: 'merge',
      request: first,
      commit: result,
      commands: checked,
    });
    const failed = results.find(({ passed }) => !passed);
    if (!failed) return;
    const lines = [
      `Nothing was merged: \`${failed.name}\` fails on ${branch} together with your branch.`,
      failed.detail,
      failed.log && `All of the output is in ${failed.log}`,
      'Take it as it is with --accept.',
    ];
    throw new UserError(lines.filter(Boolean).join('\n'));
  });
  await dropMerged(repository, branch, commit);
  const files = await mergedFiles(repository, { from, to: commit });
  return { ticket: first.id, branch, into, commit, files, checked };
}

/** What a merge changed, with paths from the project's root. */
export async function mergedFiles(repository: Repository, change: Change): Promise<ChangedFile[]> {
  const [files, renames] = await Promise.all([changedFiles(repository, change), renamesIn(repository, change)]);
  return files.map(({ path, status }) => {
    const old = renames.get(path);
    return { path: projectPath(repository, path), status, ...(old && { renamedFrom: projectPath(repository, old) }) };
  });
}

/** The checks of the tasks that passed. Those of a task that needed approval, such as a deploy, are not about files. */
function checksOfThread(first: Entry, state: ProjectState): string[] {
  const commands = threadOf(state.board, first).flatMap((task) => {
    const [role] = task.state === 'done' && task.holder ? rolesOf(task, state.project) : [];
    const rules = role && rulesFor(task, role, state);
    return rules && !rules.approve ? rules.check : [];
  });
  return [...new Set(commands)];
}
