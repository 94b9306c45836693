import { join, relative, resolve as resolvePath } from 'node:path';
import type { Project } from '../../config/project.ts';
import { SOLO, workflowsOf } from '../../config/solo.ts';
import { keepTree, snapshot } from '../../git/checkpoint.ts';
import { treeOf } from '../../git/commits.ts';
import { resolve } from '../../git/repository.ts';
import { changedFiles, overlay } from '../../git/trees.ts';
import { UserError } from '../../support/errors.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { failureExcerpt } from '../../team/failure-excerpt.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { repositoryOf } from '../changes/index.ts';
import { noSuchWorkflow } from '../workflows/index.ts';
import { type Checkout, leftBySetup, openCheckout, uncommittedWork } from './checkout.ts';
import { endingKey } from './ending.ts';
import type { RunOrder } from './events.ts';
import { type Attempt, BacklogHistory } from './history.ts';
import { readList } from './list/file.ts';
import type { List } from './list/list.ts';
import { nextItem } from './list/order.ts';
import { unknownStatuses } from './list/statuses.ts';
import { reconcile, trustedList } from './trusted-list.ts';

export interface Wishes extends Omit<RunOrder, 'branch' | 'continues' | 'workflow'> {
  workflow?: string;
  /** Try again what a run that was cut short had given up. */
  retry: boolean;
}

/** Says why a run cannot start, if it cannot. It changes nothing. */
export async function requireStartable(
  project: Project,
  backlog: BacklogHistory,
  { file, jobs = 1, pr, workflow = usualWorkflow(project) }: Wishes,
): Promise<{ checkout: Checkout; list: List; workflow: string; warnings: string[] }> {
  const { attempts, run } = backlog;
  const [attempt] = attempts;
  const list = readList(resolvePath(project.root, file), file);
  if (!Object.hasOwn(workflowsOf(project), workflow)) throw new UserError(noSuchWorkflow(workflow, project));
  if (attempt && run && run.file !== file) {
    throw new UserError(`Item ${attempt.id} of ${run.file} was interrupted. Finish it: agentteam run ${run.file}`);
  }
  const checkout = await openCheckout(project, { file });
  const isShared = project.config.isolation === 'shared';
  if (isShared && (pr || jobs > 1)) {
    const flag = pr ? '--pr' : '--jobs';
    throw new UserError(`${flag} needs a branch for each item. Set \`isolation: worktree\` in ${CONFIG_FILE}.`);
  }
  const merging = pr && workflowsOf(project)[workflow]?.steps.find(({ merge }) => merge);
  if (merging)
    throw new UserError(`--pr needs a workflow that does not merge, and ${workflow} does, in its step ${merging.id}.`);
  const uncommitted = attempt && isShared ? null : await uncommittedWork(checkout, backlog);
  if (uncommitted && isShared)
    throw new UserError(`A run needs a clean checkout. Commit, stash or ignore these first: ${uncommitted}`);
  const beside = `Roles do not see your uncommitted work, ${pr ? 'nor do pull requests hold it' : 'and an item that changes the same files is parked'}: ${uncommitted}`;
  return { checkout, list, workflow, warnings: [...unknownStatuses(list), ...(uncommitted ? [beside] : [])] };
}

/** Starts a run, unless one is on. Returns whether it did, and what the person should know. */
export function startRun(team: LiveTeam, wishes: Wishes): Promise<{ started: boolean; notes: string[] }> {
  return team.withGitLock(async () => {
    const { project, history } = team.store.getState();
    const backlog = history.of(BacklogHistory);
    if (backlog.active) return { started: false, notes: [] };
    const { checkout, list, workflow } = await requireStartable(project, backlog, wishes);
    const { attempts, run } = backlog;
    const [attempt] = attempts;
    const { retry, ...order } = wishes;
    const lost = attempt && resume(team, attempt, order.file);
    const cutShort = run?.file === order.file && (run.ending?.cause === 'stopped' || run.ending?.cause === 'limit');
    const hasMore = Boolean(attempt ?? nextItem(list.items, (key) => backlog.isGivenUp(key)));
    const continues = cutShort && hasMore && !retry;
    team.record({ type: 'run-started', ...order, workflow, branch: checkout.branch, continues });
    // How the last run ended no longer says how the list stands.
    const lastEnding = run?.file === order.file ? endingKey(run) : '';
    if (history.notices.open.has(lastEnding)) team.record({ type: 'dismissed', key: lastEnding });
    return { started: true, notes: lost ? [lost] : [] };
  });
}

/** Runs `setup` in the person's checkout, where the commits and their hooks are. Worktrees have had their own. */
export async function setUp(team: LiveTeam): Promise<void> {
  const { project, history } = team.store.getState();
  const { root, config, workspace } = project;
  const repository = await repositoryOf(project);
  const before = await snapshot(repository);
  for (const [index, command] of config.setup.entries()) {
    const log = join(workspace.logs, 'setup', `run-${index + 1}.log`);
    const env = { AGENTTEAM_PROJECT: root };
    const { failure } = await team.runShell({ command, cwd: root, env, log, timeout: config.limits.check });
    if (!failure) continue;
    const end = await failureExcerpt(log);
    throw new UserError(`The setup \`${command}\` failed: ${failure}. See ${relative(root, log)}\n${end}`.trim());
  }
  const after = config.setup.length > 0 ? await snapshot(repository) : before;
  // What the person has left uncommitted is not setup's, unless setup left it so the last time.
  const earlier = await leftBySetup(repository, history.of(BacklogHistory));
  const head = (await resolve(repository, 'HEAD')) ?? '';
  const edited = (await changedFiles(repository, { from: head, to: before })).filter(
    ({ path, to }) => earlier.get(path)?.to.object !== to.object,
  );
  const leftovers = await treeOf(repository, await overlay(repository, after, edited, 'from'));
  team.record({ type: 'run-ready', checkpoint: await keepTree(repository, leftovers, 'After setup', head) });
}

/** `feature`, or else the config's first, or else the built-in one. */
function usualWorkflow({ config }: Project): string {
  const names = Object.keys(config.workflows);
  return names.includes('feature') ? 'feature' : (names[0] ?? SOLO);
}

/** While the run was stopped, the person may have edited the list. */
function resume(team: LiveTeam, attempt: Attempt, file: string): string | null {
  const { project, history } = team.store.getState();
  const lost = reconcile(project, trustedList(project, history.of(BacklogHistory), file), {
    keepEdits: true,
    mark: attempt.mark,
  });
  return attempt.gathered ? null : lost;
}
