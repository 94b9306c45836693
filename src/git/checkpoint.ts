import { randomUUID } from 'node:crypto';
import { copyFile, readFile, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode, messageOf } from '../support/errors.ts';
import { OUR_EMAIL, OUR_NAME } from './commits.ts';
import { type FileDetails, readDetails, tryStat } from './file-details.ts';
import { type IgnoredEntry, listIgnored } from './ignored.ts';
import { type Repository, scope, withPrivateIndex } from './repository.ts';
import { fields, git, runGit } from './run.ts';

export const CHECKPOINTS = 'refs/agentteam/checkpoints';

/** What a checkpoint says beyond its tree. It is the last line of its message, as JSON. */
export interface CheckpointNotes extends FileDetails {
  ignored?: IgnoredEntry[];
}

/** Git gives up if a file vanishes as it reads the folder, and other roles are at work there. */
const TRIES = 5;
/** Mode 160000 as the index stores it. Other bytes may match too, which only costs a closer look. */
const POINTER_MODE = Buffer.from([0, 0, 0xe0, 0]);

/**
 * The tree of the files as they are now: all that is not ignored, and the ignored paths in `also`. Excluded folders are
 * not read. The tree has them as the index does, and every comparison leaves them out.
 */
export function snapshot(repository: Repository, also: string[] = []): Promise<string> {
  return withPrivateIndex(repository, async (indexed, file) => {
    await copyIndex(join(repository.gitDir, 'index'), file);
    await addWithNestedRepositories(indexed, file);
    if (also.length > 0)
      await git(indexed, ['update-index', '--add', '-z', '--stdin'], { input: `${also.join('\0')}\0` });
    return git(indexed, ['write-tree']);
  });
}

/** Records the files as they are now, and returns the commit. The index, the stash and the branch are not touched. */
export async function checkpoint(repository: Repository, message: string): Promise<string> {
  const [tree, ignored] = await Promise.all([snapshot(repository), listIgnored(repository)]);
  return checkpointOf(repository, tree, message, ignored);
}

/** The same for a snapshot that has just been taken. */
export async function checkpointOf(
  repository: Repository,
  tree: string,
  message: string,
  ignored?: IgnoredEntry[],
): Promise<string> {
  const notes: CheckpointNotes = {
    ...(await readDetails(repository, tree)),
    ignored: ignored ?? (await listIgnored(repository)),
  };
  return keepTree(repository, tree, withNotes(message, notes));
}

export function withNotes(message: string, { modes, lineEnds, ignored }: CheckpointNotes): string {
  return `${message}\n\n${JSON.stringify({ modes, lineEnds, ignored })}`;
}

/** Null for any other commit or tree, and for a checkpoint of an older release. */
export async function notesOf(repository: Repository, commit: string): Promise<CheckpointNotes | null> {
  const text = await git(repository, ['cat-file', 'commit', commit], { accept: [128] });
  const last = text.slice(text.lastIndexOf('\n') + 1);
  return last.startsWith('{"modes":') && text.includes(`\ncommitter ${OUR_NAME} `) ? JSON.parse(last) : null;
}

/**
 * Keeps a tree on a ref of its own, for as long as a checkpoint. So is its parent. Excluded folders are as the parent has
 * them, so that replaying or cherry-picking the commit leaves them alone.
 */
export async function keepTree(
  repository: Repository,
  tree: string,
  message: string,
  parent?: string,
  folder: string = CHECKPOINTS,
): Promise<string> {
  const inherited = parent ? await excludedIn(repository, parent) : [];
  // One process drops the excluded folders, commits and sets the ref. Three would cost as much as reading the files.
  const script = [
    `commit ${folder}/${randomUUID()}`,
    'mark :1',
    `committer ${OUR_NAME} <${OUR_EMAIL}> ${Math.floor(Date.now() / 1000)} +0000`,
    `data ${Buffer.byteLength(message)}`,
    message,
    ...(parent ? [`from ${parent}`] : []),
    `M 040000 ${tree} ""`,
    ...repository.excluded.map((path) => `D ${JSON.stringify(path)}`),
    ...inherited.map(({ mode, object, path }) => `M ${mode} ${object} ${JSON.stringify(path)}`),
    '',
    'get-mark :1',
  ];
  return git(repository, ['fast-import', '--quiet'], { input: `${script.join('\n')}\n` });
}

async function excludedIn(
  repository: Repository,
  commit: string,
): Promise<Record<'mode' | 'object' | 'path', string>[]> {
  if (repository.excluded.length === 0) return [];
  const listing = await git(repository, ['ls-tree', '-z', '--full-tree', commit, '--', ...repository.excluded]);
  return [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)].map(([, mode = '', object = '', path = '']) => ({
    mode,
    object,
    path,
  }));
}

/** Deletes the refs below `folders` that were made before a time, but for the commits in `needed`. Returns how many. */
export async function pruneRefs(
  repository: Repository,
  folders: string[],
  before: number,
  needed: Set<string>,
): Promise<number> {
  const listing = await git(repository, [
    'for-each-ref',
    '--format=%(refname) %(objectname) %(creatordate:unix)',
    ...folders,
  ]);
  const orders = listing
    .split('\n')
    .map((line) => line.split(' '))
    .filter(([, commit, seconds]) => commit && Number(seconds) * 1000 < before && !needed.has(commit))
    .map(([ref, commit]) => `delete ${ref} ${commit}\n`);
  if (orders.length > 0) await git(repository, ['update-ref', '--stdin'], { input: orders.join('') });
  return orders.length;
}

/**
 * Git adds a folder in which someone ran `git init` as a bare pointer, or not at all. Unless it is a declared
 * submodule, its files are work like any other. Git looks inside once the index has an entry there.
 */
async function addWithNestedRepositories(indexed: Repository, indexFile: string): Promise<void> {
  const opened = new Set<string>();
  for (;;) {
    const warned = await addAll(indexed);
    // Reading the index here saves a process in the usual case, which has no pointer at all.
    if (!warned && !(await readFile(indexFile).catch(() => null))?.includes(POINTER_MODE)) return;
    const nested = (await nestedRepositories(indexed, warned)).filter((path) => !opened.has(path));
    if (nested.length === 0) return;
    const blob = await git(indexed, ['hash-object', '-w', '--stdin'], { input: '' });
    const input = nested.map((path) => `100644 ${blob}\t${path}/.agentteam-placeholder\0`).join('');
    await git(indexed, ['update-index', '--replace', '-z', '--index-info'], { input });
    for (const path of nested) opened.add(path);
  }
}

async function nestedRepositories(indexed: Repository, alsoUntracked: boolean): Promise<string[]> {
  const [staged, untracked, declared] = await Promise.all([
    git(indexed, ['ls-files', '-z', '--stage', ...scope(indexed)]),
    alsoUntracked ? git(indexed, ['ls-files', '-z', '--others', '--exclude-standard', ...scope(indexed)]) : '',
    git(indexed, ['config', '-z', '--file=.gitmodules', '--get-regexp', '\\.path$'], { accept: [1, 128] }),
  ]);
  const submodules = new Set(fields(declared).map((entry) => entry.slice(entry.indexOf('\n') + 1)));
  return [
    ...fields(staged).flatMap((line) => /^160000 [^\t]*\t(.*)$/s.exec(line)?.[1] ?? []),
    ...fields(untracked).flatMap((path) => (path.endsWith('/') ? path.slice(0, -1) : [])),
    // Where `.git` is a file, the folder is a worktree of another checkout.
  ].filter((path) => !submodules.has(path) && tryStat(join(indexed.top, path, '.git'))?.isDirectory());
}

/** Returns whether git printed a warning, as it does about a nested repository. */
async function addAll(indexed: Repository, tries = TRIES): Promise<boolean> {
  try {
    // A file that cannot be read, or a nested repository with no commit, must not cost us all the rest.
    return (await runGit(indexed, ['add', '--all', '--ignore-errors', ...scope(indexed)], { accept: [1] })).warned;
  } catch (error) {
    if (tries === 1 || !/unable to stat/.test(messageOf(error))) throw error;
    return addAll(indexed, tries - 1);
  }
}

/** The copy spares git from reading unchanged files. Its time tells git which entries are too new to be trusted. */
async function copyIndex(source: string, copy: string): Promise<void> {
  try {
    const seconds = Math.floor((await stat(source)).mtimeMs / 1000);
    await copyFile(source, copy);
    await utimes(copy, seconds, seconds);
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error;
  }
}
