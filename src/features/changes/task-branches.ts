import { current, type Entry, isUnfinished } from '../../board/entry.ts';
import { changeOf, stepMarkOf } from '../../board/system.ts';
import type { Role } from '../../config/project.ts';
import { inWorktree, worktreeOf } from '../../config/schema/git.ts';
import { dropMerged, moveBranch, tipOf } from '../../git/branches.ts';
import { asPerson, commitTree, isAncestor, mergeBase } from '../../git/commits.ts';
import { listed } from '../../git/files.ts';
import { type Repository, resolve } from '../../git/repository.ts';
import { changedFiles, type FileChange, mergeCommits, overlay, replay } from '../../git/trees.ts';
import { baselineOf, checkOut, openWorktree, saveWork, unsavedWork } from '../../git/worktree.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import { stepOf } from '../../routing/rules.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import type { Duty, LiveTeam, Preparation } from '../../team/live-team.ts';
import { OutOfReach } from '../../team/machine.ts';
import { WorkflowHistory } from '../workflows/index.ts';
import { mayChange, taskBehind } from './attribution.ts';
import { branchOf, recordOf } from './change-branch.ts';
import type { TaskBranch } from './events.ts';
import { GitHistory } from './history.ts';
import { stuckKey } from './holds.ts';
import { openChange } from './observe.ts';
import { copiesIn, projectPath, refName, repositoryOf } from './project.ts';
import { startBranch } from './step-commit.ts';
import { withUpdate } from './update.ts';

/** Puts a role's worktree on the branch of the task that it is about to work on. */
export const switchBranch: Preparation = async (team, { role }, entry) => {
  const state = team.store.getState();
  const task = inWorktree(state.project, role) && taskBehind(entry, role.id, state);
  if (!task) return true;
  try {
    await team.machineOf(role.host).checkouts.fetch(role);
    await fetchSources(team, task, state);
    await team.withGitLock(() => takeUp(team, role, task));
    return true;
  } catch (error) {
    if (error instanceof OutOfReach) return false;
    const text = `${role.id}'s worktree is not ready for ${task.ticket.seq}: ${messageOf(error)} Dismiss this to try again.`;
    team.tell({ key: `${stuckKey(entry)}${Date.now()}`, text, role: role.id, ticket: entry.id });
    return false;
  }
};

/** A task that is taken over from a role on a host gets that role's latest files, or else the last that came back. */
async function fetchSources(team: LiveTeam, task: Entry, state: TeamState): Promise<void> {
  const { branches, hasUsedHost } = state.history.of(GitHistory);
  for (const id of hasUsedHost ? sourcesOf(task, state) : []) {
    const role = team.runners.get(branches.get(id)?.role ?? '')?.role;
    if (role) await Promise.allSettled([team.machineOf(role.host).checkouts.fetch(role)]);
  }
}

/** Saves what a role did in a turn with no task in hand, so that the person hears of it at once. */
export function saveAtRest(): Duty {
  // When each role was last seen working, as of the last save.
  const saved = new Map<string, number>();
  return (team, state) => {
    const { project, roles } = state;
    if (project.config.isolation !== 'worktree' && state.history.roles.placements.size === 0) return;
    const tasksInHand = currentTasks(state);
    for (const { id, state: shown, delivering } of roles) {
      const runner = team.runners.get(id);
      if (!runner || shown !== 'idle' || delivering || tasksInHand.has(id) || (saved.get(id) ?? 0) === runner.workedAt)
        continue;
      saved.set(id, runner.workedAt);
      if (!inWorktree(project, runner.role)) continue;
      team.inBackground(`save the work of ${id}`, async () => {
        await team.machineOf(runner.role.host).checkouts.fetch(runner.role);
        await team.withGitLock(async () => {
          await putAside(team, await openWorktree(await repositoryOf(project), worktreeOf(project.root, id)), id);
        });
      });
    }
  };
}

/** Brings a worktree that holds nothing of its own up to the person's HEAD, so that a role with no task sees today's code. */
export async function catchUpWithPerson(team: LiveTeam, worktree: Repository, role: string): Promise<void> {
  const state = team.store.getState();
  if ([...state.board.values()].some((task) => task.holder === role && isUnfinished(task))) return;
  const [baseline, head] = [await baselineOf(worktree), await resolve(await repositoryOf(state.project), 'HEAD')];
  if (!baseline || !head || baseline.commit === head || !(await isAncestor(worktree, baseline.commit, head))) return;
  if (!(await unsavedWork(worktree, baseline, copiesIn(state.project, worktree)))) await checkOut(worktree, null, head);
}

/** Commits what is in a worktree on the branch that it is on. The person hears of work that belongs to no task. */
export async function putAside(team: LiveTeam, worktree: Repository, role: string): Promise<TaskBranch | undefined> {
  const { history, board, project } = team.store.getState();
  const baseline = await baselineOf(worktree);
  const { branches, taskOn } = history.of(GitHistory);
  const record = branches.get(taskOn.get(baseline?.branch ?? '') ?? '');
  const spare = `agentteam/tasks/${refName(await repositoryOf(project), `${role}-${Date.now()}`)}`;
  const branch = await saveWork(
    worktree,
    `Unfinished work of ${role}${record ? `\n\nTicket: ${record.ticket}` : ''}`,
    spare,
    copiesIn(project, worktree),
  );
  if (branch && (!record || board.get(record.ticket)?.state === 'done')) {
    const text = `${role} changed files while it had no task. They are not in your checkout: the branch ${branch} keeps them.`;
    team.tell({ key: `stray:${branch}:${baseline?.files}`, text, role });
  }
  return record;
}

/** The tip of the branch that a task goes onto. A thread's starts at the person's HEAD. */
export async function threadTip(team: LiveTeam, main: Repository, task: Entry, branch: string): Promise<string> {
  const tip = await tipOf(main, branch);
  const change = recordOf(team.store.getState().history, task);
  if (!tip && change?.branch === branch) return startBranch(team, main, change);
  const start = tip ?? (await resolve(main, 'HEAD'));
  if (!start) throw new UserError('The current branch has no commit to start from.');
  if (!tip) await moveBranch(main, branch, start, null);
  return start;
}

/** What a task's branch has that its thread's lacks, and the part of that which its role had no right to change. */
export async function workOn(
  main: Repository,
  { ticket, role, start }: TaskBranch,
  tips: { task: string; thread: string },
  state: TeamState,
): Promise<{ base: string; files: FileChange[]; foreign: FileChange[] }> {
  const base = await mergeBase(main, tips.task, tips.thread);
  const files = await changedFiles(main, { from: base, to: tips.task });
  const unowned = files.filter(({ path }) => !mayChange(projectPath(main, path), ticket, role, state));
  // What it took over from another task, and left as it was, is not its doing.
  const touched = unowned.length > 0 ? await changedFiles(main, { from: start, to: tips.task }) : [];
  const paths = new Set(touched.map(({ path }) => path));
  return { base, files, foreign: unowned.filter(({ path }) => paths.has(path)) };
}

async function takeUp(team: LiveTeam, { id: role, host }: Role, task: Entry): Promise<void> {
  const { project, history } = team.store.getState();
  const main = await repositoryOf(project);
  const worktree = await openWorktree(main, worktreeOf(project.root, role));
  const previous = await putAside(team, worktree, role);
  const known = history.of(GitHistory).branches.get(task.id);
  if (known && known.role !== role) await vacate(team, main, known);
  const branch = known?.branch ?? `agentteam/tasks/${refName(main, task.id)}`;
  const request = changeOf(task);
  if (request) await openChange(main, team.store.getState(), request, (event) => team.record(event));
  const onto = known?.onto ?? branchOf(main, history, task);
  const thread = await threadTip(team, main, task, onto);
  const tip = await tipOf(main, branch);
  const { commit, inherited } = tip
    ? { commit: await caughtUp(main, tip, thread, onto), inherited: known?.inherited }
    : await inherit(team, main, task, thread);
  if (known?.role !== role || known.host !== host || !tip) {
    team.record({
      type: 'branched',
      ticket: task.id,
      role,
      branch,
      onto,
      start: commit,
      worktree: worktree.top,
      host,
      inherited,
    });
  }
  await checkOut(worktree, branch, commit);
  const keeper = previous && previous.branch !== branch && ((await tipOf(main, previous.onto)) ?? 'HEAD');
  if (previous && keeper) await dropMerged(main, previous.branch, keeper);
}

/** Commits the work on a task, if a worktree is still on its branch. Returns that worktree. */
async function saveBranch(team: LiveTeam, main: Repository, record: TaskBranch): Promise<Repository | null> {
  const worktree = await openWorktree(main, record.worktree).catch(() => null);
  if (!worktree || (await baselineOf(worktree))?.branch !== record.branch) return null;
  await putAside(team, worktree, record.role);
  return worktree;
}

/** Two worktrees on one branch would each commit over the other's work. */
export async function vacate(team: LiveTeam, main: Repository, record: TaskBranch): Promise<void> {
  const worktree = await saveBranch(team, main, record);
  const tip = await tipOf(main, record.branch);
  if (worktree && tip) await checkOut(worktree, null, tip);
}

/** A task that is taken up again gets what its thread has gained since. A conflict can wait until the task passes. */
async function caughtUp(main: Repository, tip: string, thread: string, onto: string): Promise<string> {
  if (await isAncestor(main, thread, tip)) return tip;
  if (await isAncestor(main, tip, thread)) return thread;
  const { tree, conflicts } = await mergeCommits(main, tip, thread);
  return conflicts.length > 0 ? tip : commitTree(await asPerson(main), tree, [tip, thread], `Merge ${onto}`);
}

/** A new task's first commit: the thread's tip, and the changes of the tasks that it takes over from. */
async function inherit(
  team: LiveTeam,
  main: Repository,
  task: Entry,
  thread: string,
): Promise<{ commit: string; inherited?: string[] }> {
  const state = team.store.getState();
  const target = recordOf(state.history, task)?.update?.target;
  const inherited: string[] = [];
  let commit = thread;
  for (const record of sourcesOf(task, state).flatMap((id) => state.history.of(GitHistory).branches.get(id) ?? [])) {
    // A host may have more to bring. Off its branch, that is kept apart and the person is told.
    await (record.host && state.board.get(record.ticket)?.successor ? vacate : saveBranch)(team, main, record);
    const tip = await tipOf(main, record.branch);
    if (!tip) continue;
    const { base, files, foreign } = await workOn(main, record, { task: tip, thread }, state);
    if (files.length === foreign.length) continue;
    const { tree, conflicts } = await replay(
      main,
      { from: base, to: await overlay(main, tip, foreign, 'from') },
      commit,
    );
    if (conflicts.length === 0) {
      const parents = target && (await isAncestor(main, target, tip)) ? [commit, target] : [commit];
      commit = await commitTree(await asPerson(main), tree, parents, `Take over the changes of ${record.ticket}`);
      if (foreign.length === 0) inherited.push(tip);
    } else {
      const text = `${task.ticket.seq} starts without the changes on ${record.branch}, which conflict in ${listed(conflicts)}.`;
      team.tell({ key: `inherit:${task.id}:${record.ticket}`, text, ticket: task.id });
    }
  }
  return { commit: await withUpdate(team, main, task, commit), ...(inherited.length > 0 && { inherited }) };
}

/** The task that this one was reassigned from, or else its own step's last try and the steps that sent the work back. */
function sourcesOf(task: Entry, state: TeamState): string[] {
  const { board, history } = state;
  const mark = stepMarkOf(task);
  const earlier = [...board.values()].findLast(
    (other) => other.successor && current(other).id === task.id && history.of(GitHistory).branches.has(other.id),
  );
  if (earlier || !mark) return earlier ? [earlier.id] : [];
  const lastTry = board
    .get(mark.run)
    ?.children.findLast(
      (other) =>
        other.id !== task.id && stepMarkOf(other)?.step === mark.step && history.of(GitHistory).branches.has(other.id),
    );
  // A revision cuts a step short, or takes it up after it has failed.
  const wasRevised = history
    .of(WorkflowHistory)
    .revisions.get(mark.run)
    ?.some(({ round }) => lastTry && round >= (stepMarkOf(lastTry)?.round ?? 0));
  const own = lastTry && wasRevised && lastTry.state !== 'done' ? [lastTry.id] : [];
  const failedSteps = (history.of(WorkflowHistory).conclusions.get(mark.run) ?? [])
    .filter(({ outcome, round }) => outcome === 'fail' && round === mark.round - 1)
    .flatMap(({ ticket }) => board.get(ticket) ?? [])
    .filter((failed) => stepOf(failed, state)?.on_fail.includes(mark.step))
    .map(({ id }) => id);
  return [...new Set([...own, ...failedSteps])];
}
