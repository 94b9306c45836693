import { basename } from 'node:path';
import { advanceBranch, replaceFiles, requireUnlocked, resetIndex } from '../../git/checkout.ts';
import { notesOf, snapshot } from '../../git/checkpoint.ts';
import { treeOf } from '../../git/commits.ts';
import { withFolders } from '../../git/file-details.ts';
import { commitWithHooks } from '../../git/hooks.ts';
import { ignoredBefore } from '../../git/ignored.ts';
import { resolve } from '../../git/repository.ts';
import { type Change, changedFiles, type FileChange, overlay } from '../../git/trees.ts';
import { planPartly, planUndo } from '../../git/undo.ts';
import { isInProject } from '../changes/index.ts';
import { type Checkout, itemFiles, pathsOf, withoutRoleCommits } from './checkout.ts';
import type { Attempt } from './history.ts';

// Each of these is safe to repeat, wherever a crash cut it short.

export interface RolledBack {
  /** Files that stay as they are, because the item's edits cannot be told from the person's. */
  conflicts: string[];
  /** Files that stay as they are, because the person has committed some of the item's edits to them. */
  committed: string[];
}

/** Takes an item's change out of the files, and keeps all later edits and commits. */
export async function rollBack(checkout: Checkout, attempt: Attempt, change: Change): Promise<RolledBack> {
  const { repository, ours } = checkout;
  await requireUnlocked(repository);
  const message = `Roll back item ${attempt.id}`;
  const files = await itemFiles(checkout, change);
  const { base, committed } = await committedOf(checkout, attempt, change, files);
  const spare = (path: string): boolean =>
    ours.includes(path) || committed.includes(path) || !isInProject(repository, path);
  const plan = await planUndo(repository, [change], { spare, partly: true });
  if (plan.files.length > 0) await replaceFiles(repository, plan, message);
  if (files.some(({ path }) => basename(path) === '.gitignore')) {
    const from = await snapshot(repository);
    const output = (await hiddenOutput(checkout, change, files, from)).filter(({ path }) => !spare(path));
    const to = await overlay(repository, from, output, 'from');
    if (output.length > 0)
      await replaceFiles(repository, { from, to, files: await changedFiles(repository, { from, to }) }, message);
  }
  const uncommitted = committed.length > 0 ? await changedFiles(repository, { from: base, to: plan.from }) : [];
  const mixed = [...pathsOf(uncommitted)].filter((path) => committed.includes(path));
  return { conflicts: [...plan.conflicts, ...mixed], committed };
}

/**
 * The files in which the person's commits hold some of a change. A commit can end after the change was worked out, as
 * when its message was open in an editor, and a rollback of those files would then revert it.
 */
async function committedOf(
  checkout: Checkout,
  attempt: Attempt,
  change: Change,
  items: FileChange[],
): Promise<{ base: string; committed: string[] }> {
  const { repository } = checkout;
  // It may have moved while the index was locked.
  const head = (await resolve(repository, 'HEAD')) ?? checkout.head;
  if (head === attempt.head) return { base: head, committed: [] };
  const base = await withoutRoleCommits({ ...checkout, head }, attempt);
  const changed = pathsOf(await changedFiles(repository, { from: attempt.head, to: base }));
  const { files, conflicts } = await planPartly(repository, [change], base);
  const reverted = new Set([...pathsOf(files), ...conflicts]);
  return { base, committed: [...pathsOf(items)].filter((path) => changed.has(path) && reverted.has(path)) };
}

/** A role may have staged or committed its work. History is never rewritten, so another commit takes that back. */
export async function uncommit(checkout: Checkout, attempt: Attempt, change: Change): Promise<void> {
  const { repository, branch, head, ownFiles } = checkout;
  const tree = await withoutRoleCommits(checkout, attempt);
  if (tree !== head && tree !== (await treeOf(repository, head))) {
    const draft = { tree, parents: [head], message: `Roll back commits made during ${attempt.id}`, hooks: false };
    const { commit: to } = await commitWithHooks(repository, draft);
    const inPlace = pathsOf(await changedFiles(repository, { from: head, to }));
    await advanceBranch(repository, { branch, from: head, to, inPlace, hook: 'post-commit' });
  }
  const files = await itemFiles(checkout, change);
  // A role's `git add -A` may have staged files that the item made git stop ignoring.
  const staged = await changedFiles(repository, { from: 'HEAD', to: '--cached' });
  const notes = await notesOf(repository, change.from);
  const revealed = await ignoredBefore(repository, attempt.from, staged, notes?.ignored);
  // A nested repository is staged as its folder.
  const paths = files.flatMap(({ path }) => withFolders(path));
  await resetIndex(repository, new Set([...paths, ...(files.length > 0 ? revealed : []), ...ownFiles]));
}

/** What the item made and its own `.gitignore` hid, such as a build. With that file gone, it would pass for the person's. */
async function hiddenOutput(
  { repository }: Checkout,
  change: Change,
  files: FileChange[],
  now: string,
): Promise<FileChange[]> {
  const shown = await changedFiles(repository, { from: change.to, to: now });
  const restored = pathsOf(files);
  const added = shown.filter(({ path, status }) => status === 'added' && !restored.has(path));
  const [before, after] = await Promise.all([notesOf(repository, change.from), notesOf(repository, change.to)]);
  // With no record of what was ignored, it is not known whose they are.
  if (!before?.ignored) return [];
  const hidden = await ignoredBefore(repository, change.to, added, after?.ignored);
  const persons = await ignoredBefore(repository, change.from, [...files, ...added], before.ignored);
  return added.filter(({ path }) => hidden.has(path) && !persons.has(path));
}
