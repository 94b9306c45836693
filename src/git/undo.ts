import { UserError } from '../support/errors.ts';
import { type Replacement, replacedDetails, requireReplaceable } from './checkout.ts';
import { type CheckpointNotes, notesOf, snapshot } from './checkpoint.ts';
import type { FileDetails } from './file-details.ts';
import { listed, onDisk } from './files.ts';
import { ignoredBefore, movedAlong } from './ignored.ts';
import { type Repository, requireNoOperation } from './repository.ts';
import { type Change, changedFiles, isSubmodule, overlay, replay, replayAll, reversed } from './trees.ts';

/** What an undo would do: take the files `from` how they are now `to` how they would be without the changes. */
export interface UndoPlan extends Replacement {
  /** Paths of the changes that stay as they are: submodules, files that used to be ignored, and those to spare. */
  left: string[];
  /** Paths that stay as they are because later edits conflict with their undo. */
  conflicts: string[];
}

interface UndoOptions {
  spare?: (path: string) => boolean;
  /** Undo the other files when some conflict, instead of refusing. */
  partly?: boolean;
}

/** Works out the reverse of changes, oldest first, that keeps all other edits. It touches no file. */
export async function planUndo(
  repository: Repository,
  changes: Change[],
  { spare = () => false, partly = false }: UndoOptions = {},
): Promise<UndoPlan> {
  requireNoOperation(repository);
  const reversible: Change[] = [];
  const left = new Set<string>();
  const stillThere = new Set<string>();
  const moves: { from: string; to: string }[] = [];
  const pasts: Past[] = [];
  for (const { from, to } of changes) {
    const [files, notes] = await Promise.all([changedFiles(repository, { from, to }), notesOf(repository, from)]);
    const ignored = await ignoredBefore(repository, from, files, notes?.ignored);
    const spared = files.filter((file) => isSubmodule(file) || ignored.has(file.path) || spare(file.path));
    for (const { path } of spared) left.add(path);
    // A file that became ignored looks deleted. The merge must see it, so as not to write over it.
    for (const { path, status } of files) {
      if (status === 'deleted' && onDisk(repository.top, path)?.isDirectory() === false) stillThere.add(path);
    }
    if (files.length > spared.length) reversible.push({ from: await overlay(repository, from, spared), to });
    const undone = files.filter(({ path }) => !spare(path));
    moves.push(...movedAlong(repository, undone, notes?.ignored ?? []).map(({ from, to }) => ({ from: to, to: from })));
    pasts.push({ notes, paths: new Set(files.map(({ path }) => path)) });
  }
  const now = await snapshot(repository, [...stillThere]);
  const plan = await (partly ? planPartly : planReverse)(repository, reversible, now);
  await requireReplaceable(repository, plan.files);
  const isMoved = (path: string): boolean => moves.some(({ from }) => `${path}/`.startsWith(`${from}/`));
  const details = await detailsBefore(repository, pasts);
  return { ...plan, moves, details, left: [...left].filter((path) => !isMoved(path)) };
}

/** The reverse of changes on any commit or tree. */
export async function planReverse(repository: Repository, changes: Change[], from: string): Promise<UndoPlan> {
  const { tree: to, conflicts } = await replayAll(repository, reversed(changes), from);
  if (conflicts.length > 0) {
    throw new UserError(`Nothing was changed, because later edits conflict with the undo in ${listed(conflicts)}.`);
  }
  return { from, to, files: await changedFiles(repository, { from, to }), left: [], conflicts };
}

/** The same, but a file with a conflict stays as it is. */
export async function planPartly(repository: Repository, changes: Change[], from: string): Promise<UndoPlan> {
  const conflicts = new Set<string>();
  let tree = from;
  for (const change of reversed(changes)) {
    const merge = change.from === tree ? { tree: change.to, conflicts: [] } : await replay(repository, change, tree);
    tree = merge.tree;
    // Git moves a file that clashes with a folder aside, to a name with a tilde and a commit.
    for (const path of merge.conflicts) conflicts.add(path).add(path.replace(/~[\da-f]{40,}$/, ''));
  }
  const files = (await changedFiles(repository, { from, to: tree })).filter(({ path }) => !conflicts.has(path));
  // `tree` may differ in excluded folders too, where a role's commit took the tickets along.
  return { from, to: await overlay(repository, from, files), files, left: [], conflicts: [...conflicts] };
}

/** The files of one change, and what its first checkpoint knew. */
interface Past {
  notes: CheckpointNotes | null;
  paths: Set<string>;
}

/** Each file as it was before the first change that touched it. Changes on a branch have no checkpoint to ask. */
async function detailsBefore(repository: Repository, pasts: Past[]): Promise<FileDetails | undefined> {
  const known = pasts.every(({ notes }) => notes);
  const sources = known ? pasts.toReversed().flatMap(({ notes }) => notes ?? []) : await replacedDetails(repository);
  if (sources.length === 0) return undefined;
  const counts = (source: FileDetails, path: string): boolean =>
    !known || (pasts.find(({ paths }) => paths.has(path))?.notes ?? source) === source;
  return {
    modes: sources.flatMap((source) => source.modes.filter(([path]) => counts(source, path))),
    lineEnds: sources.flatMap((source) => source.lineEnds.filter(([path]) => counts(source, path))),
  };
}
