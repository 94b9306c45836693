import type { History } from '../../board/history.ts';
import { type CheckpointNotes, checkpoint, keepTree, notesOf, withNotes } from '../../git/checkpoint.ts';
import { treeOf } from '../../git/commits.ts';
import { onDisk } from '../../git/files.ts';
import { ignoredBefore } from '../../git/ignored.ts';
import { allExist, type Repository } from '../../git/repository.ts';
import { type Change, changedFiles, type FileChange, isSubmodule, overlay, replay } from '../../git/trees.ts';
import { planPartly } from '../../git/undo.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { GitHistory, isInProject, stretchesOf } from '../changes/index.ts';
import { type Checkout, isDisposable, keepWork, leftBySetup, pathsOf, withoutRoleCommits } from './checkout.ts';
import type { ItemWork } from './events.ts';
import { type Attempt, BacklogHistory } from './history.ts';

// In a shared checkout, an item's work is what changed inside the project while a role was on it. What changed at any
// other time, what the person committed, and what git ignored, is the person's.

export interface SharedWork extends ItemWork {
  /** Files that the person committed meanwhile, and that also changed while a role was at work. */
  committed: string[];
  /** Files that changed only while no role was at work. */
  persons: Set<string>;
}

/** The time from one checkpoint to a later one. */
interface Period extends Change {
  working: boolean;
  files: FileChange[];
  notes: CheckpointNotes | null;
}

/** Tells an item's work from the person's. It touches no file. */
export async function sharedWork(
  { history }: ProjectState,
  checkout: Checkout,
  attempt: Attempt,
  tasks: string[],
): Promise<SharedWork> {
  const { repository } = checkout;
  const now = await checkpoint(repository, `After item ${attempt.id}`);
  const periods = await periodsOf(repository, history, attempt, new Set(tasks), now);
  const base = await withoutRoleCommits(checkout, attempt);
  const committed = new Map(
    (await changedFiles(repository, { from: attempt.head, to: base })).map((file) => [file.path, file]),
  );
  const { items, persons } = await sortFiles(checkout, periods, committed, history.of(BacklogHistory));

  // A file that only the item changed goes back whole. From one that both changed, the item's part is taken out.
  const both = new Set([...items.keys()].filter((path) => persons.has(path)));
  const whole = [...items.values()]
    .filter(({ path }) => !both.has(path))
    .map((file) => ({ ...file, from: committed.get(file.path)?.to ?? file.from }));
  const worked = periods.filter(({ working }) => working);
  const undone = await planPartly(repository, both.size > 0 ? worked : [], now);
  const tangled = new Set([...both].filter((path) => committed.has(path) || undone.conflicts.includes(path)));
  const parts = undone.files.filter(({ path }) => both.has(path) && !tangled.has(path));
  const without = await overlay(repository, await overlay(repository, now, whole, 'from'), parts);
  const notes = notesBefore(periods, await notesOf(repository, now));
  const from = await keepTree(repository, await treeOf(repository, without), withNotes(`Without ${attempt.id}`, notes));

  const merged = await replay(repository, { from: await overlay(repository, now, parts), to: now }, base);
  // A file that the item has made git ignore looks deleted, and is not.
  const isThere = ({ path, status }: FileChange): boolean =>
    status === 'deleted' && onDisk(repository.top, path)?.isDirectory() === false;
  const inFull = new Set([...pathsOf(whole), ...merged.conflicts, ...tangled]);
  const files = (await changedFiles(repository, { from: base, to: now })).filter(
    (file) => inFull.has(file.path) && !isThere(file),
  );
  const merges = (await changedFiles(repository, { from: base, to: merged.tree })).filter(
    (file) => both.has(file.path) && !inFull.has(file.path) && !isThere(file),
  );
  return {
    work: await keepWork(repository, attempt, base, [...files, ...merges]),
    change: { from, to: now },
    tangled: [...tangled],
    inseparable: merged.conflicts,
    committed: [...items.keys()].filter((path) => committed.has(path)),
    persons: new Set([...persons].filter((path) => !worked.some(({ files }) => pathsOf(files).has(path)))),
  };
}

/** From the commit on which the item began until now, without a break. The first period is what was uncommitted. */
async function periodsOf(
  repository: Repository,
  history: History,
  attempt: Attempt,
  tickets: Set<string>,
  now: string,
): Promise<Period[]> {
  const { changes } = stretchesOf(history.of(GitHistory).momentsOf(tickets), tickets, now);
  const kept = await allExist(repository, [attempt.from, ...changes.flatMap(({ from, to }) => [from, to])]);
  const stretches = kept ? changes : [];
  const moments = [attempt.head, kept ? attempt.from : now, ...stretches.flatMap(({ from, to }) => [from, to]), now];
  const periods: Period[] = [];
  for (const [index, from] of moments.slice(0, -1).entries()) {
    const to = moments[index + 1] ?? now;
    if (from === to) continue;
    const [files, notes] = await Promise.all([changedFiles(repository, { from, to }), notesOf(repository, from)]);
    periods.push({ from, to, files, notes, working: index > 1 && index % 2 === 0 });
  }
  return periods;
}

/** The first change that the item made to each file, and the files that hold uncommitted edits of the person's. */
async function sortFiles(
  checkout: Checkout,
  periods: Period[],
  committed: Map<string, FileChange>,
  backlog: BacklogHistory,
): Promise<{ items: Map<string, FileChange>; persons: Set<string> }> {
  const { repository, ours } = checkout;
  const leftovers = await leftBySetup(repository, backlog);
  const items = new Map<string, FileChange>();
  const persons = new Set<string>();
  const ignored = new Set<string>();
  for (const { from, files, notes, working } of periods) {
    if (working) for (const path of await ignoredBefore(repository, from, files, notes?.ignored)) ignored.add(path);
    for (const file of files) {
      const { path, to } = file;
      const mayBeItems = isInProject(repository, path) && !ours.includes(path) && !ignored.has(path);
      if (working && mayBeItems && !isSubmodule(file) && !items.has(path)) items.set(path, file);
      if (!working) persons.add(path);
      const leftover = leftovers.get(path);
      if (leftover?.to.object === to.object && isDisposable(leftover))
        for (const each of [items, persons]) each.delete(path);
      if (committed.get(path)?.to.object === to.object) persons.delete(path);
    }
  }
  return { items, persons };
}

/** The files' details before the item touched them, and all that git has ignored since but for the item's own output. */
function notesBefore(periods: Period[], last: CheckpointNotes | null): CheckpointNotes {
  const { modes = [], lineEnds = [] } = periods.find(({ working }) => working)?.notes ?? {};
  const isItems = new Map<string, boolean>();
  const ignored = periods.flatMap(({ working }, index) => {
    const entries = (index + 1 < periods.length ? periods[index + 1]?.notes : last)?.ignored ?? [];
    const fresh = entries.filter(([, identity]) => !isItems.has(identity));
    for (const [, identity] of fresh) isItems.set(identity, working);
    return working ? [] : fresh;
  });
  return { modes, lineEnds, ignored };
}
