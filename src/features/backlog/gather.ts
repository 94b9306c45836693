import type { Entry } from '../../board/entry.ts';
import { checkpoint, keepTree } from '../../git/checkpoint.ts';
import { mergeBase, treeOf } from '../../git/commits.ts';
import { listed } from '../../git/files.ts';
import { changedFiles, type FileChange, overlay, replay } from '../../git/trees.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { projectPath } from '../changes/index.ts';
import { type Checkout, itemFiles, pathsOf, personsEdits } from './checkout.ts';
import type { ItemWork } from './events.ts';
import { type Attempt, BacklogHistory } from './history.ts';
import { collectBranches } from './worktrees.ts';

export interface Gathered extends ItemWork {
  /** Why work that passed cannot go into the checkout. */
  clash?: string;
}

/** Works out what an item changed. It touches no file of the person's checkout. */
export async function gather(
  team: LiveTeam,
  checkout: Checkout,
  attempt: Attempt,
  request: Entry | undefined,
): Promise<Gathered> {
  const { repository } = checkout;
  const { project } = team.store.getState();
  const keep = async (base: string, files: FileChange[]): Promise<string | undefined> => {
    if (files.length === 0) return undefined;
    return keepTree(repository, await overlay(repository, base, files), `${attempt.title} (${attempt.id})`, base);
  };
  if (project.config.isolation === 'shared') {
    const change = { from: attempt.from, to: await checkpoint(repository, `After item ${attempt.id}`) };
    return { work: await keep(attempt.head, await itemFiles(checkout, change)), change };
  }
  const passed = attempt.verdict?.outcome === 'passed';
  const tip = request && (await collectBranches(team, checkout, request, passed));
  if (!tip) return {};
  const base = await mergeBase(repository, tip, checkout.head);
  const work = await keep(base, await itemFiles(checkout, { from: base, to: tip }));
  return work && passed ? { work, ...(await fit(team, checkout, work)) } : { work };
}

/** The change to the checkout that brings in work from worktrees, unless the person's own is in the way. */
async function fit(team: LiveTeam, checkout: Checkout, work: string): Promise<Gathered> {
  const { repository, head } = checkout;
  const clash = (paths: string[], what: string): Gathered => ({
    clash: `It passed, but clashes with ${what} in ${listed(paths.map((path) => projectPath(repository, path)))}.`,
  });
  const { tree, conflicts } = await replay(repository, { from: `${work}^`, to: work }, head);
  if (conflicts.length > 0) return clash(conflicts, 'commits made meanwhile');
  const files = await changedFiles(repository, { from: head, to: tree });
  const from = await checkpoint(repository, 'Before an item lands');
  const touched = pathsOf(files);
  const edits = await personsEdits(checkout, team.store.getState().history.of(BacklogHistory));
  const shared = edits.filter((path) => touched.has(path));
  if (shared.length > 0) return clash(shared, 'your uncommitted edits');
  const landed = await treeOf(repository, await overlay(repository, from, files));
  return { change: { from, to: await keepTree(repository, landed, 'After an item lands') } };
}
