import { UserError } from '../support/errors.ts';
import { asOurselves, commitTree } from './commits.ts';
import { type Repository, scope, withPrivateIndex } from './repository.ts';
import { fields, git, runGit } from './run.ts';

/** What happened between two commits or trees. */
export interface Change {
  from: string;
  to: string;
}

interface Version {
  mode: string;
  object: string;
}

export interface FileChange {
  /** Relative to the top of the checkout. */
  path: string;
  /** The same, one character for each byte. */
  raw: string;
  status: 'added' | 'deleted' | 'modified';
  from: Version;
  to: Version;
}

export interface Merge {
  /** With conflict markers, if there are conflicts. */
  tree: string;
  conflicts: string[];
}

const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted' };

/** A rename counts as a deletion and an addition. `to` may be `--cached`, for the index. */
export async function changedFiles(repository: Repository, { from, to }: Change): Promise<FileChange[]> {
  const sides = to === '--cached' ? ['diff-index', to, from] : ['diff-tree', '-r', from, to];
  const args = [...sides, '-z', '--no-renames', '--ignore-submodules=none', ...scope(repository)];
  const output = await git(repository, args, { encoding: 'latin1' });
  return [...output.matchAll(/:(\d+) (\d+) (\w+) (\w+) (\w)\0([^\0]*)\0/g)].map(
    ([, oldMode = '', mode = '', oldObject = '', object = '', letter = '', raw = '']) => ({
      path: Buffer.from(raw, 'latin1').toString(),
      raw,
      status: STATUSES[letter] ?? 'modified',
      from: { mode: oldMode, object: oldObject },
      to: { mode, object },
    }),
  );
}

export function isSubmodule({ from, to }: FileChange): boolean {
  return from.mode === '160000' || to.mode === '160000';
}

/** Puts one side of each change into the index. A side on which the file does not exist removes it. */
export async function stage(indexed: Repository, files: FileChange[], side: 'from' | 'to'): Promise<void> {
  const lines = files.map((file) => `${file[side].mode} ${file[side].object}\t${file.raw}\0`);
  await git(indexed, ['update-index', '-z', '--index-info'], { input: Buffer.from(lines.join(''), 'latin1') });
}

/** A tree with these files replaced, whole, by one side of their change. */
export async function overlay(
  repository: Repository,
  tree: string,
  files: FileChange[],
  side: 'from' | 'to' = 'to',
): Promise<string> {
  if (files.length === 0) return tree;
  return withPrivateIndex(repository, async (indexed) => {
    await git(indexed, ['read-tree', tree]);
    await stage(indexed, files, side);
    return git(indexed, ['write-tree']);
  });
}

/** Merges two commits without touching any file. Their names label the conflict markers. */
export async function mergeCommits(repository: Repository, ours: string, theirs: string): Promise<Merge> {
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ours, theirs];
  const { output, code } = await runGit(repository, args, { accept: [1, 129] });
  if (code === 129) throw new UserError('This needs git 2.38 or later. Upgrade git.');
  const [tree, ...conflicts] = fields(output);
  if (!tree || (code === 1 && conflicts.length === 0))
    throw new UserError(`git could not merge ${theirs} into ${ours}.`);
  return { tree, conflicts };
}

/** Makes a change again on another tree, as a three-way merge. */
export async function replay(repository: Repository, { from, to }: Change, onto: string): Promise<Merge> {
  // Before git 2.40 the base of a merge cannot be named, so it is made the parent of both sides.
  const commit = (tree: string, ...parents: string[]): Promise<string> =>
    commitTree(asOurselves(repository), tree, parents, 'Replay');
  const base = await commit(from);
  const [ours, theirs] = await Promise.all([commit(onto, base), commit(to, base)]);
  return mergeCommits(repository, ours, theirs);
}

/** Replays changes in order, as far as the first conflict. */
export async function replayAll(repository: Repository, changes: Change[], onto: string): Promise<Merge> {
  let merge: Merge = { tree: onto, conflicts: [] };
  for (const change of changes) {
    if (change.from === merge.tree) merge = { tree: change.to, conflicts: [] };
    else merge = await replay(repository, change, merge.tree);
    if (merge.conflicts.length > 0) break;
  }
  return merge;
}

export function reversed(changes: Change[]): Change[] {
  return changes.map(({ from, to }) => ({ from: to, to: from })).reverse();
}

/** Those of these files in which a commit has a conflict marker. */
export async function filesWithMarkers(repository: Repository, commit: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const search = [
    'grep',
    '--no-color',
    '-lzE',
    '^(<{7}|>{7}) ',
    commit,
    '--',
    ...paths.map((path) => `:(literal)${path}`),
  ];
  return fields(await git(repository, search, { accept: [1] })).map((found) => found.slice(commit.length + 1));
}
