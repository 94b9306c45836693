import { setTimeout as sleep } from 'node:timers/promises';
import type { Entry } from '../../board/entry.ts';
import { changeOf } from '../../board/system.ts';
import { checkedOutAt, moveBranch, tipOf } from '../../git/branches.ts';
import { keepTree } from '../../git/checkpoint.ts';
import { asPerson, commitsBeyond, commitTree, treeOf } from '../../git/commits.ts';
import type { Repository } from '../../git/repository.ts';
import { changedFiles, filesWithMarkers, mergeCommits } from '../../git/trees.ts';
import { baselineOf, checkOut, editedSubmodules, openWorktree } from '../../git/worktree.ts';
import { oneLine } from '../../support/text.ts';
import type { CheckAgain, CheckedTree, CheckResult, LiveTeam, Verifier } from '../../team/live-team.ts';
import { changedSince } from '../checks/index.ts';
import { isFromDo, recordOf } from './change-branch.ts';
import type { TaskBranch } from './events.ts';
import { GitHistory } from './history.ts';
import { projectPath, repositoryOf, trailersOf } from './project.ts';
import { commitOnChange } from './step-commit.ts';
import { putAside, threadTip, workOn } from './task-branches.ts';

const LOOK_AGAIN_MS = 1000;
const MAX_NAMED = 50;

/** The last of a task's checks in a worktree: its change goes onto the thread's branch, or back to the role. */
export const landOnThread: Verifier = {
  applies: (_rules, { config }, task) => config.isolation === 'worktree' || isFromDo(changeOf(task) ?? task),
  lands: true,
  async verify({ team, project, task, rules, checked }) {
    const record = team.store.getState().history.of(GitHistory).branches.get(task.id);
    if (!record) return [];
    const main = await repositoryOf(project);
    // Moving a branch that the person has checked out would change their checkout under them.
    const key = `checked-out:${task.id}`;
    for (let at = await checkedOutAt(main, record.onto); at; at = await checkedOutAt(main, record.onto)) {
      const text = `${task.ticket.seq} cannot be committed while ${record.onto} is checked out in ${at}. Run \`git switch --detach\` there.`;
      team.tell({ key, text, ticket: task.id });
      await sleep(LOOK_AGAIN_MS);
    }
    if (team.store.getState().history.notices.open.has(key)) team.record({ type: 'dismissed', key });
    return team.withGitLock(() => land(team, main, task, record, checked, rules.check));
  },
};

async function land(
  team: LiveTeam,
  main: Repository,
  task: Entry,
  record: TaskBranch,
  checked: CheckedTree | undefined,
  commands: string[],
): Promise<CheckResult[] | CheckAgain> {
  const { branch, onto } = record;
  const state = team.store.getState();
  // It may have been cancelled or reassigned while its checks ran.
  if (state.board.get(task.id)?.state !== 'active')
    return [{ name: 'commit', passed: false, detail: 'The task was withdrawn before its work was committed.' }];
  const failure = (name: string, before: string, paths: string[], after: string): CheckResult[] => {
    const names = paths.slice(0, MAX_NAMED).map((path) => `- \`${oneLine(projectPath(main, path))}\``);
    if (paths.length > MAX_NAMED) names.push(`- and ${paths.length - MAX_NAMED} more`);
    return [{ name, passed: false, detail: [before, names.join('\n'), after].join('\n\n') }];
  };
  const worktree = await openWorktree(main, record.worktree);
  const isCheckedOut = (await baselineOf(worktree))?.branch === branch;
  if (isCheckedOut) await putAside(team, worktree, record.role);
  const [tip, thread] = [await tipOf(main, branch), await threadTip(team, main, task, onto)];
  if (!tip) return [];
  const saved = isCheckedOut && (await baselineOf(worktree))?.files;
  if (checked && saved && (await changedSince(main, checked, saved)).length > 0)
    return { again: 'its files changed after the check' };
  // A server that died between the commit and the journal left that much undone.
  for (const { commit, parent, ticket } of await commitsBeyond(main, record.start, thread)) {
    const known = state.history.of(GitHistory).commitsOf([task.id]).length > 0;
    if (ticket === task.id && !known) team.record({ type: 'committed', ticket, from: parent, to: commit });
  }
  const advance = (commit: string): Promise<void> =>
    isCheckedOut ? checkOut(worktree, branch, commit) : moveBranch(main, branch, commit, tip);

  const { base, foreign } = await workOn(main, record, { task: tip, thread }, state);
  if (foreign.length > 0) {
    const how = `Delete those that you added, and put the others back as \`git show ${base.slice(0, 12)}:./FILE\` has them. If they need to change, say so in your reply.`;
    return failure(
      'owns',
      'You changed files that are not yours to change:',
      foreign.map(({ path }) => path),
      how,
    );
  }
  const nested = isCheckedOut ? await editedSubmodules(worktree) : [];
  if (nested.length > 0) {
    const how = 'Take those edits back and describe them in your reply, for the person to make.';
    return failure('submodules', 'Edits inside a submodule cannot go onto the branch:', nested, how);
  }
  const change = recordOf(state.history, task);
  const conflicted = [...(state.history.of(GitHistory).conflicts.get(task.id) ?? []), ...(change?.update?.files ?? [])];
  const unresolved = await filesWithMarkers(main, tip, conflicted);
  if (unresolved.length > 0)
    return failure('conflict', 'These files still have conflict markers:', unresolved, 'Resolve them.');

  const author = await asPerson(main);
  const { tree, conflicts } = await mergeCommits(main, `refs/heads/${branch}`, `refs/heads/${onto}`);
  if (conflicts.length > 0) {
    team.record({ type: 'conflicted', ticket: task.id, files: conflicts });
    await advance(await commitTree(author, tree, [tip, thread], `Merge ${onto}, with conflicts`));
    const how = `Their work is now in your folder. Edit these files so that both changes hold and no conflict marker is left; you need run no git command. For one that is binary, or that one side deleted, \`git show ${thread.slice(0, 12)}:./FILE\` has their version.`;
    return failure('conflict', 'A colleague finished first, and changed the same places in:', conflicts, how);
  }
  if (checked && isCheckedOut && (await changedFiles(main, { from: tip, to: tree })).length > 0) {
    await advance(await commitTree(author, tree, [tip, thread], `Merge ${onto}`));
    return { again: `${onto} has moved on, and was merged into its work` };
  }
  let landed = thread;
  if (change?.branch === onto && !change.adopted) {
    const checks = checked && isCheckedOut ? commands : [];
    landed = await commitOnChange(team, main, change, { task, branch: record, head: thread, tip, tree, checks });
  } else if ((await changedFiles(main, { from: thread, to: tree })).length > 0) {
    landed = await commitTree(
      author,
      tree,
      [thread],
      `${oneLine(task.ticket.title)}\n\n${trailersOf(task)}\nRole: ${record.role}`,
    );
    await moveBranch(main, onto, landed, thread);
    team.record({ type: 'committed', ticket: task.id, from: thread, to: landed });
  }
  if (tip !== landed) {
    // The commits that led here leave the branch, and stay as long as a checkpoint does.
    await keepTree(main, await treeOf(main, tip), `The steps of ${task.id}`, tip);
    await advance(landed);
  }
  return landed === thread ? [] : [{ name: `commit on ${onto}`, passed: true }];
}
