import { basename } from 'node:path';
import { commitPaths } from '../../git/branches.ts';
import { snapshot } from '../../git/checkpoint.ts';
import { onDisk, writeChanges } from '../../git/files.ts';
import type { Repository } from '../../git/repository.ts';
import { fields, git, withEnv } from '../../git/run.ts';
import { type Change, changedFiles, type FileChange, isSubmodule, overlay } from '../../git/trees.ts';
import { applyUndo, planUndo } from '../../git/undo.ts';
import { type Checkout, itemFiles, pathsOf } from './checkout.ts';
import type { Attempt } from './history.ts';

// Each of these is safe to repeat, wherever a crash cut it short.

/** Writes the part of a change that the checkout does not have yet. */
export async function place(checkout: Checkout, change: Change): Promise<void> {
  const { repository } = checkout;
  const moved = pathsOf(await changedFiles(repository, { from: change.from, to: await snapshot(repository) }));
  const files = await itemFiles(checkout, change);
  await writeChanges(
    repository,
    files.filter((file) => !moved.has(file.path) && !isSubmodule(file)),
  );
}

/** Commits an item's change with the list and the progress file. Null if git is to see none of them. */
export async function commitItem(checkout: Checkout, attempt: Attempt, ticket: string): Promise<string | null> {
  const { repository, ownFiles } = checkout;
  const change = attempt.gathered?.change;
  const ignored = fields(
    await git(repository, ['check-ignore', '-z', '--stdin'], { input: `${ownFiles.join('\0')}\0`, accept: [1] }),
  );
  // A file that the item has made git ignore looks deleted, and must not be added for being there.
  const files = (change ? await itemFiles(checkout, change) : []).filter(
    ({ path, status }) => status !== 'deleted' || onDisk(repository.top, path)?.isDirectory() !== false,
  );
  const paths = [...pathsOf(files), ...ownFiles.filter((path) => !ignored.includes(path))];
  const trailers = `Item: ${attempt.id}\nTicket: ${ticket}`;
  const existing = async (): Promise<string | null> => {
    const log = await git(repository, ['rev-list', '--format=%B%x00', `${attempt.head}..HEAD`]);
    const found = log.split('\0').find((entry) => entry.includes(`\n${trailers}\n`));
    if (found) await unstage(repository, paths);
    return /^commit (\w+)/m.exec(found ?? '')?.[1] ?? null;
  };
  const message = `${attempt.title} (${attempt.id})\n\n${trailers}\n`;
  try {
    return (await existing()) ?? (await commitPaths(repository, paths, message)) ?? (await existing());
  } catch (error) {
    // The git of a server that died may have got there first.
    const commit = await existing();
    if (commit) return commit;
    throw error;
  }
}

/** Takes an item's files back to how the change found them. Edits to other files stay. */
export async function rollBack(checkout: Checkout, attempt: Attempt, change: Change): Promise<void> {
  const { repository } = checkout;
  const undo = async (from: string, files: FileChange[]): Promise<void> => {
    if (files.length === 0) return;
    const plan = await planUndo(repository, [{ from, to: await overlay(repository, from, files) }]);
    await applyUndo(repository, plan, `Roll back item ${attempt.id}`);
  };
  const paths = pathsOf(await itemFiles(checkout, change));
  // A hook may have rewritten them since.
  const now = await snapshot(repository);
  const files = await changedFiles(repository, { from: change.from, to: now });
  await undo(
    change.from,
    files.filter(({ path }) => paths.has(path)),
  );
  if ([...paths].some((path) => basename(path) === '.gitignore')) {
    // What the item's own rules hid, such as a build, would now pass for the person's.
    const shown = await itemFiles(checkout, { from: change.from, to: await snapshot(repository) });
    const seen = pathsOf(files);
    await undo(
      change.from,
      shown.filter(({ path, status }) => status === 'added' && !seen.has(path)),
    );
  }
}

/** An agent may have staged or committed its work. History is never rewritten, so another commit takes that back. */
export async function uncommit(checkout: Checkout, attempt: Attempt, change: Change): Promise<void> {
  const { repository, ownFiles } = checkout;
  const paths = pathsOf(await itemFiles(checkout, change));
  const committed = [...pathsOf(await changedFiles(repository, { from: attempt.head, to: 'HEAD' }))].filter(
    (path) => paths.has(path) || ownFiles.includes(path),
  );
  if (committed.length > 0) await commitPaths(repository, committed, `Roll back commits made during ${attempt.id}\n`);
  await unstage(repository, [...paths, ...ownFiles]);
}

async function unstage(repository: Repository, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const literally = withEnv(repository, { GIT_LITERAL_PATHSPECS: '1' });
  const input = `${paths.join('\0')}\0`;
  await git(literally, ['reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul'], { input });
}
