import { join, relative, resolve } from 'node:path';
import type { Project } from '../../config/project.ts';
import { checkpoint, keepTree, snapshot } from '../../git/checkpoint.ts';
import { treeOf } from '../../git/commits.ts';
import { allExist, type Repository } from '../../git/repository.ts';
import { changedFiles, type FileChange, overlay } from '../../git/trees.ts';
import { UserError } from '../../support/errors.ts';
import { failureExcerpt } from '../../team/failure-excerpt.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { repositoryOf } from '../changes/index.ts';
import { noSuchWorkflow } from '../workflows/index.ts';
import { type Checkout, openCheckout, pathsOf, requireClean } from './checkout.ts';
import type { Footing, RunOrder } from './events.ts';
import { type Attempt, BacklogHistory } from './history.ts';
import { readList } from './list/file.ts';
import type { List } from './list/list.ts';
import { nextItem } from './list/order.ts';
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
  { file, workflow = usualWorkflow(project) }: Wishes,
): Promise<{ checkout: Checkout; list: List; workflow: string }> {
  const { attempt, run } = backlog;
  const list = readList(resolve(project.root, file), file);
  if (!Object.hasOwn(project.config.workflows, workflow)) throw new UserError(noSuchWorkflow(workflow, project));
  if (attempt && run && run.file !== file) {
    throw new UserError(`Item ${attempt.id} of ${run.file} was interrupted. Finish it: agentteam run ${run.file}`);
  }
  const checkout = await openCheckout(project, { file });
  const inCheckout = attempt && (project.config.isolation === 'shared' || attempt.gathered?.change);
  if (!inCheckout) await requireClean(checkout, backlog);
  return { checkout, list, workflow };
}

/** Starts a run, unless one is on. Returns whether it did, and what the person should know. */
export function startRun(team: LiveTeam, wishes: Wishes): Promise<{ started: boolean; notes: string[] }> {
  return team.withGitLock(async () => {
    const { project, history } = team.store.getState();
    const backlog = history.of(BacklogHistory);
    if (backlog.active) return { started: false, notes: [] };
    const { checkout, list, workflow } = await requireStartable(project, backlog, wishes);
    const { attempt, run } = backlog;
    const { retry, ...order } = wishes;
    const lost = attempt && (await resume(team, checkout, attempt, order.file));
    const cutShort = run?.file === order.file && (run.ending?.cause === 'stopped' || run.ending?.cause === 'limit');
    const hasMore = Boolean(attempt ?? nextItem(list.items, (key) => backlog.isGivenUp(key)));
    const continues = cutShort && hasMore && !retry;
    team.record({ type: 'run-started', ...order, workflow, branch: checkout.branch, continues });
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
  const after = await checkpoint(repository, 'After setup');
  const { attempt } = history.of(BacklogHistory);
  if (attempt && !attempt.gathered) {
    const items = pathsOf(await changedFiles(repository, { from: attempt.from, to: before }));
    const made = (await changedFiles(repository, { from: before, to: after })).filter(({ path }) => !items.has(path));
    team.record({ type: 'item-resumed', head: attempt.head, from: await excuse(repository, attempt.from, made) });
  }
  team.record({ type: 'run-ready', checkpoint: after });
}

/** `feature`, or else the config's first. */
function usualWorkflow({ config }: Project): string {
  const names = Object.keys(config.workflows);
  return names.includes('feature') ? 'feature' : (names[0] ?? 'feature');
}

/** While the run was stopped, the person may have edited the list, or made commits. Neither is the item's doing. */
async function resume(team: LiveTeam, checkout: Checkout, attempt: Attempt, file: string): Promise<string | null> {
  const { project, history } = team.store.getState();
  const lost = reconcile(project, trustedList(project, history.of(BacklogHistory), file), {
    keepEdits: true,
    mark: attempt.mark,
  });
  if (!attempt.gathered) team.record({ type: 'item-resumed', ...(await footingNow(checkout, attempt)) });
  return attempt.gathered ? null : lost;
}

async function footingNow({ repository, head }: Checkout, old: Footing): Promise<Footing> {
  if (!(await allExist(repository, [old.from, old.head]))) return { head, from: head };
  const committed = await changedFiles(repository, { from: old.head, to: head });
  return { head, from: await excuse(repository, old.from, committed) };
}

/** An item's first checkpoint, as if it had held these changes from the start. */
async function excuse(repository: Repository, from: string, files: FileChange[]): Promise<string> {
  const tree = await treeOf(repository, await overlay(repository, from, files));
  return keepTree(repository, tree, 'Before an item goes on');
}
