import { readdirSync, type Stats } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { append } from '../support/collections.ts';
import { tryStat, withFolders } from './file-details.ts';
import { type Repository, scope, withPrivateIndex, withTemporaryFolder } from './repository.ts';
import { fields, git, withEnv } from './run.ts';
import type { FileChange } from './trees.ts';

// No checkpoint holds an ignored file, so it looks new when `.gitignore` stops naming it, or when
// its folder is renamed. It is the person's all the same, and must be neither deleted nor committed.

/** An ignored file or folder. Its identity goes with it when it is moved. A folder has no size. */
export type IgnoredEntry = [path: string, identity: string, size?: number];

/** How many entries inside ignored folders are noted, nearest the top first, in case one is moved out. */
const MOST_INSIDE_FOLDERS = 500;

/** What git ignores in the checkout at this moment. */
export async function listIgnored(repository: Repository): Promise<IgnoredEntry[]> {
  const question = ['status', '--porcelain', '-z', '--ignored=matching', '--untracked-files=normal', '--no-renames'];
  const listing = fields(await git(repository, [...question, '--ignore-submodules=all', ...scope(repository)]));
  const paths = listing.filter((line) => line.startsWith('!! ')).map((line) => line.slice(3).replace(/\/$/, ''));
  const most = paths.length + MOST_INSIDE_FOLDERS;
  const entries: IgnoredEntry[] = [];
  for (const path of paths) {
    const stats = tryStat(join(repository.top, path));
    if (!stats || repository.excluded.includes(path)) continue;
    entries.push(stats.isDirectory() ? [path, identityOf(stats)] : [path, identityOf(stats), stats.size]);
    if (!stats.isDirectory() || paths.length >= most || basename(path) === 'node_modules') continue;
    for (const name of namesIn(join(repository.top, path)).slice(0, most - paths.length)) paths.push(`${path}/${name}`);
  }
  return entries;
}

/** The files that a change seems to add, but that were there and ignored when it began, or are copies of such. */
export async function ignoredBefore(
  repository: Repository,
  from: string,
  files: FileChange[],
  ignored: IgnoredEntry[] | undefined,
): Promise<Set<string>> {
  const added = files.filter(({ status }) => status === 'added').map(({ path }) => path);
  if (added.length === 0) return new Set();
  const identities = new Set(ignored?.map(([, identity]) => identity));
  const copies = new Set(ignored?.flatMap(([path, , size]) => (size ? `${size} ${basename(path)}` : [])));
  const places = new Set(ignored && placesAfter(files, ignored).map(({ to }) => to));
  const isKnown = (path: string): boolean => {
    const stats = tryStat(join(repository.top, path));
    if (places.has(path)) return true;
    return stats !== undefined && identities.has(identityOf(stats));
  };
  const isCopy = (path: string): boolean =>
    copies.has(`${tryStat(join(repository.top, path))?.size} ${basename(path)}`);
  const moved = added.filter((path) => withFolders(path).some(isKnown) || (isHidden(path) && isCopy(path)));
  return new Set([...moved, ...(await ignoredByRules(repository, from, added))]);
}

/** The ignored files and folders that a change took along when it renamed their folder, and that are still there. */
export function movedAlong(
  { top }: Repository,
  files: FileChange[],
  ignored: IgnoredEntry[],
): { from: string; to: string }[] {
  const found = placesAfter(files, ignored).filter(({ from, to, identity }) => {
    const stats = tryStat(join(top, to));
    return stats && identityOf(stats) === identity && !tryStat(join(top, from));
  });
  const sources = new Set(found.map(({ from }) => from));
  return found.filter(({ from }) => !sources.has(dirname(from)));
}

/** Where each ignored entry would be, had it gone along with the folders that a change seems to rename. */
function placesAfter(files: FileChange[], ignored: IgnoredEntry[]): { from: string; to: string; identity: string }[] {
  const renamed = renamedFolders(files);
  return ignored.flatMap(([path, identity]) =>
    withFolders(dirname(path)).flatMap((folder) =>
      [...(renamed.get(folder) ?? [])].map((to) => ({
        from: path,
        to: posix.join(to, path.slice(folder.length + 1)),
        identity,
      })),
    ),
  );
}

/** Pairs the folders of each deleted file with those of an added file of the same name. */
function renamedFolders(files: FileChange[]): Map<string, Set<string>> {
  const added = new Map<string, FileChange[]>();
  for (const file of files) if (file.status === 'added') append(added, basename(file.path), file);
  const renamed = new Map<string, Set<string>>();
  for (const gone of files.filter(({ status }) => status === 'deleted')) {
    const namesakes = added.get(basename(gone.path)) ?? [];
    const identical = namesakes.filter(({ to }) => to.object === gone.from.object);
    for (const { path } of (identical.length > 0 ? identical : namesakes).slice(0, 10)) {
      for (let [from, to] = [gone.path, path]; basename(from) === basename(to) && dirname(from) !== '.'; ) {
        [from, to] = [dirname(from), dirname(to)];
        renamed.set(from, (renamed.get(from) ?? new Set()).add(to));
      }
    }
  }
  return renamed;
}

/** Those of these paths that the `.gitignore` files of a commit name. */
async function ignoredByRules(repository: Repository, commit: string, paths: string[]): Promise<string[]> {
  return withTemporaryFolder((folder) =>
    withPrivateIndex(repository, async (indexed) => {
      const then = withEnv({ ...indexed, top: folder }, { GIT_DIR: repository.gitDir, GIT_WORK_TREE: folder });
      await git(then, ['read-tree', commit]);
      const rules = await git(then, ['ls-files', '-z', '--', ':(glob)**/.gitignore']);
      await git(then, ['checkout-index', '-z', '--stdin'], { input: rules });
      const ignored = await git(then, ['check-ignore', '--no-index', '-z', '--stdin'], {
        input: paths.map((path) => `./${path}\0`).join(''),
        accept: [1],
      });
      return fields(ignored).map((path) => path.slice('./'.length));
    }),
  );
}

/** Secrets such as `.env` are copied about. So is a `.gitignore`, which tools also leave in their caches. */
function isHidden(path: string): boolean {
  return basename(path).startsWith('.') && basename(path) !== '.gitignore';
}

/** A deleted file's inode is soon used again, but not with the same time of birth. */
function identityOf({ ino, birthtimeMs }: Stats): string {
  return `${ino}-${birthtimeMs}`;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
