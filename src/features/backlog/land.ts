import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { advanceBranch, EditsInTheWay, replaceFiles, requireUnlocked } from '../../git/checkout.ts';
import { snapshot } from '../../git/checkpoint.ts';
import { treeOf } from '../../git/commits.ts';
import { onDisk } from '../../git/files.ts';
import { commitWithHooks } from '../../git/hooks.ts';
import { dirtyPaths, type Repository, withPrivateIndex } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import { changedFiles, overlay, replay } from '../../git/trees.ts';
import { planPartly } from '../../git/undo.ts';
import { SHIPPED_ROLES } from '../../support/install.ts';
import { logFault } from '../../support/log.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { type Checkout, isDisposable, named, pathsOf, personsEdits, withoutRoleCommits } from './checkout.ts';
import { type Attempt, BacklogHistory } from './history.ts';
import { DoesNotFit, requireChecked } from './recheck.ts';

const STARTER_SCRIPT = 'autopilot/project/init.sh';

/** The list with the item's mark, and the progress file with its entry. */
export interface Marks {
  /** By path from the top of the checkout. */
  contents: Map<string, string | Uint8Array>;
  /** Puts them on disk. */
  write(): void;
}

/** The commit that an earlier server made for this item, if it got that far. */
export async function commitOf(
  { repository, head }: Checkout,
  attempt: Attempt,
  ticket: string,
): Promise<string | null> {
  if (head === attempt.head) return null;
  const search = ['--fixed-strings', '--all-match', ...trailersOf(attempt, ticket).map((line) => `--grep=${line}`)];
  return (await git(repository, ['rev-list', '-1', ...search, `${attempt.head}..${head}`])) || null;
}

/**
 * Commits an item's work and its marks on the person's branch, if that very tree has passed the item's checks. Returns
 * null if git is to see none of it. Until the branch moves, nothing but the marks is written to the checkout.
 */
export async function landItem(
  team: LiveTeam,
  checkout: Checkout,
  attempt: Attempt,
  ticket: string,
  marks: Marks,
): Promise<string | null> {
  const { repository, branch, head } = checkout;
  await requireUnlocked(repository);
  const { tree, base } = await treeWithWork(checkout, attempt);
  const inPlace = await filesInPlace(team, checkout, base, tree);
  const drafted = await withContents(repository, tree, marks.contents);
  if (drafted === (await treeOf(repository, head))) {
    marks.write();
    return null;
  }
  const message = `${attempt.title} (${attempt.id})\n\n${trailersOf(attempt, ticket).join('\n')}`;
  const made = await commitWithHooks(repository, { tree: drafted, parents: [head], message });
  await requireChecked(team, checkout, ticket, made.commit);
  await team.withGitLock(async () => {
    await requireUnlocked(repository);
    marks.write();
    const paths = new Set([...inPlace.work, ...inPlace.leftovers, ...checkout.ownFiles]);
    await advanceBranch(repository, { branch, from: head, to: made.commit, inPlace: paths, hook: 'post-commit' });
    // The item has landed, whether or not this works.
    await catchUp(repository, drafted, made.tree, paths, inPlace.leftovers).catch(logFault);
  });
  return made.commit;
}

function trailersOf({ id }: Attempt, ticket: string): string[] {
  return [`Item: ${id}`, `Ticket: ${ticket}`];
}

/** The branch's tree with the item's work. What a role committed by itself stays only as far as it is that work. */
async function treeWithWork(checkout: Checkout, attempt: Attempt): Promise<{ tree: string; base: string }> {
  const { work, tangled = [], inseparable = [] } = attempt.gathered ?? {};
  const edited = [...tangled, ...inseparable];
  if (edited.length > 0)
    throw new EditsInTheWay(`It clashes with your uncommitted edits in ${named(checkout, edited)}.`);
  const base = await withoutRoleCommits(checkout, attempt);
  if (!work) return { tree: base, base };
  const { tree, conflicts } = await replay(checkout.repository, { from: `${work}^`, to: work }, base);
  if (conflicts.length > 0)
    throw new DoesNotFit(`It clashes with commits made meanwhile in ${named(checkout, conflicts)}.`, {
      conflicts: true,
    });
  return { tree, base };
}

/** The files of the commit that git is not to write: the `work` that is on disk already, and `leftovers` of setup. */
async function filesInPlace(
  team: LiveTeam,
  checkout: Checkout,
  base: string,
  tree: string,
): Promise<{ work: string[]; leftovers: string[] }> {
  const { repository, head } = checkout;
  const { project, history } = team.store.getState();
  const touched = pathsOf(await changedFiles(repository, { from: head, to: tree }));
  const dirty = (await dirtyPaths(repository)).filter((path) => touched.has(path));
  if (project.config.isolation === 'shared') {
    // `git status` does not look into a nested repository, nor show what a role has committed.
    const trees = [await snapshot(repository), base].filter((to) => to !== head);
    const more = await Promise.all(trees.map((to) => changedFiles(repository, { from: head, to })));
    return { work: [...dirty, ...pathsOf(more.flat())].filter((path) => touched.has(path)), leftovers: [] };
  }
  const edits = dirty.length > 0 ? await personsEdits(checkout, history.of(BacklogHistory), isDisposable) : [];
  const edited = edits.filter((path) => touched.has(path) && !isStarterScript(checkout, path));
  if (edited.length > 0)
    throw new EditsInTheWay(`It clashes with your uncommitted edits in ${named(checkout, edited)}.`);
  return { work: [], leftovers: dirty };
}

/** The script that `init` wrote holds no work of the person's until they edit it. */
function isStarterScript({ repository, script }: Checkout, path: string): boolean {
  if (path !== script || !onDisk(repository.top, path)?.isFile()) return false;
  return readFileSync(join(repository.top, path)).equals(readFileSync(join(SHIPPED_ROLES, STARTER_SCRIPT)));
}

/** A tree with these files, but for those that git ignores. */
async function withContents(repository: Repository, tree: string, contents: Marks['contents']): Promise<string> {
  const input = [...contents.keys()].map((path) => `${path}\0`).join('');
  const ignored = (await git(repository, ['check-ignore', '-z', '--stdin'], { input, accept: [1] })).split('\0');
  return withPrivateIndex(repository, async (indexed) => {
    const entries: string[] = [];
    for (const [path, content] of contents) {
      const stats = onDisk(repository.top, path);
      if (ignored.includes(path) || stats?.isSymbolicLink()) continue;
      const blob = await git(repository, ['hash-object', '-w', '--stdin', `--path=${path}`], { input: content });
      entries.push(`${(stats?.mode ?? 0) & 0o100 ? '100755' : '100644'} ${blob}\t${path}\0`);
    }
    await git(indexed, ['read-tree', tree]);
    await git(indexed, ['update-index', '-z', '--index-info'], { input: entries.join('') });
    return git(indexed, ['write-tree']);
  });
}

/** Brings the files that git did not write up to the commit: leftovers whole, and the others by what a hook altered. */
async function catchUp(
  repository: Repository,
  drafted: string,
  landed: string,
  inPlace: Set<string>,
  leftovers: string[],
): Promise<void> {
  if (drafted === landed && leftovers.length === 0) return;
  const from = await snapshot(repository);
  const altered = await planPartly(repository, [{ from: landed, to: drafted }], from);
  const files = [
    ...altered.files.filter(({ path }) => inPlace.has(path) && !leftovers.includes(path)),
    ...(await changedFiles(repository, { from, to: landed })).filter(({ path }) => leftovers.includes(path)),
  ];
  if (files.length > 0)
    await replaceFiles(repository, { from, to: await overlay(repository, from, files), files }, 'An item lands');
}
