import { isUnfinished } from '../../board/entry.ts';
import { branchesBelow, dropMerged, tipOf } from '../../git/branches.ts';
import { CHECKPOINTS, pruneRefs } from '../../git/checkpoint.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import type { Duty } from '../../team/live-team.ts';
import { slicesOf } from './attribution.ts';
import { MERGES } from './change-branch.ts';
import { GitHistory } from './history.ts';
import { repositoryOf, UNDOS } from './project.ts';

export const KEEP_DAYS = 30;

const DAY_MS = 86_400_000;

/** At the start and then daily, lets go of old checkpoints and of branches that hold nothing of their own. */
export function tidyDaily(): Duty {
  let due = 0;
  return (team, state) => {
    const { moments, hasBranches } = state.history.of(GitHistory);
    if (state.now < due) return;
    due = state.now + DAY_MS;
    if (moments.length > 0 || hasBranches)
      team.inBackground('prune checkpoints', () => team.withGitLock(() => tidy(state)));
  };
}

async function tidy({ project, board, history, now }: TeamState): Promise<void> {
  const repository = await repositoryOf(project);
  const entries = [...board.values()];
  const openThreads = new Set(entries.filter(isUnfinished).map(({ thread }) => thread));
  const live = new Set(entries.filter(({ thread }) => openThreads.has(thread)).map(({ id }) => id));
  const known = history.of(GitHistory);
  const needed = [...live]
    .flatMap((id) => slicesOf(known.momentsOf([id]), ''))
    .filter(({ working }) => [...working.values()].some((id) => live.has(id)))
    .flatMap(({ from, to }) => [from, to]);
  await pruneRefs(repository, [CHECKPOINTS, UNDOS, MERGES], now - KEEP_DAYS * DAY_MS, new Set(needed));

  const existing = await branchesBelow(repository, 'agentteam');
  for (const branch of existing) {
    const task = known.branches.get(known.taskOn.get(branch) ?? '');
    if (task && !live.has(task.ticket))
      await dropMerged(repository, branch, (await tipOf(repository, task.onto)) ?? 'HEAD');
  }
  // A change's branch stays until the change is merged, even if HEAD has it only because the person is trying it.
  for (const branch of existing.filter((it) => !known.changes.branches.has(it))) {
    const first = known.firstOnto.get(branch);
    if (first && !live.has(first)) await dropMerged(repository, branch, 'HEAD');
  }
}
