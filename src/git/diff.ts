import { type Repository, scope } from './repository.ts';
import { git } from './run.ts';
import { type Change, changedFiles, type FileChange, replayAll } from './trees.ts';

export interface ChangedFile extends Pick<FileChange, 'path' | 'status'> {
  /** For an added file that was renamed, its old path. That path is listed too, as deleted. */
  renamedFrom?: string;
}

export interface Diff {
  files: ChangedFile[];
  patch: string;
}

export interface Stat {
  files: number;
  /** Lines. A binary file has none. */
  added: number;
  removed: number;
}

export async function statOf(repository: Repository, { from, to }: Change): Promise<Stat> {
  const output = await git(repository, [
    'diff-tree',
    '-r',
    '--numstat',
    '--find-renames',
    from,
    to,
    ...scope(repository),
  ]);
  const rows = output
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split('\t'));
  const total = (column: number): number => rows.reduce((sum, row) => sum + (Number(row[column]) || 0), 0);
  return { files: rows.length, added: total(0), removed: total(1) };
}

/** The old path of each file that was renamed, by its new one. */
export async function renamesIn(repository: Repository, { from, to }: Change): Promise<Map<string, string>> {
  const flags = ['-r', '-z', '--name-status', '--find-renames', '--diff-filter=R'];
  const output = await git(repository, ['diff-tree', ...flags, from, to, ...scope(repository)]);
  return new Map([...output.matchAll(/R\d+\0([^\0]*)\0([^\0]*)\0/g)].map(([, old = '', path = '']) => [path, old]));
}

/** Changes, oldest first, as one. If one builds on an edit that is none of them, they stay apart. */
export async function combined(repository: Repository, changes: Change[]): Promise<Change[]> {
  const [first] = changes;
  if (!first || changes.length === 1) return changes;
  const { tree, conflicts } = await replayAll(repository, changes, first.from);
  return conflicts.length > 0 ? changes : [{ from: first.from, to: tree }];
}

export async function diffOf(repository: Repository, changes: Change[]): Promise<Diff> {
  const files = new Map<string, ChangedFile>();
  let patch = '';
  for (const change of await combined(repository, changes)) {
    const args = ['diff-tree', '--patch', '--find-renames', change.from, change.to, ...scope(repository)];
    const [changed, text] = await Promise.all([changedFiles(repository, change), git(repository, args)]);
    for (const { path, status } of changed) files.set(path, files.get(path) ?? { path, status });
    if (text) patch += `${text}\n`;
  }
  return { files: [...files.values()], patch };
}
