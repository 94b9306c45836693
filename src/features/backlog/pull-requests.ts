import { moveBranch, tipOf } from '../../git/branches.ts';
import { asPerson, commitTree, isAncestor, treeOf } from '../../git/commits.ts';
import { changedFiles, overlay } from '../../git/trees.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { UserError } from '../../support/errors.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { type ChangeRecord, GitHistory, observeLive, publishChange, refreshPullRequests } from '../changes/index.ts';
import { type Checkout, openCheckout } from './checkout.ts';
import { BacklogHistory, type BacklogRun } from './history.ts';
import { type Item, type List, parseList } from './list/list.ts';
import { withPass } from './list/marks.ts';
import { trust, trustedList, writeList } from './trusted-list.ts';

// A pull request holds an item's work and not its mark, or any two would conflict in the list. The item is marked once
// the person's branch has that work, and until then only the journal knows that it has been built.

/** The change with which an item was pushed, unless its pull request has been closed or the change cancelled. */
export function publishedAs(file: string, key: string, { board, history }: ProjectState): ChangeRecord | null {
  const id = history.of(BacklogHistory).offered.get(file)?.get(key);
  const record = id ? history.of(GitHistory).changes.records.get(id) : undefined;
  if (!record || record.merged) return record ?? null;
  const isOpen = record.publication?.state === 'open' || record.publication?.state === 'pushed';
  return isOpen && board.get(record.change)?.state !== 'cancelled' ? record : null;
}

/** The published change on which an item can be stacked: that of a dependency which itself depends on all the others. */
export function changeBelow({ needs }: Item, { name, items }: List, state: ProjectState): string | null {
  const byKey = new Map(items.map((item) => [item.key, item]));
  for (const key of needs) {
    const published = !byKey.get(key)?.done && publishedAs(name, key, state);
    if (!published) continue;
    // A set's iterator also visits what is added on the way.
    const builtOn = new Set([key]);
    for (const each of builtOn) for (const need of byKey.get(each)?.needs ?? []) builtOn.add(need);
    if (needs.every((need) => builtOn.has(need))) return published.change;
  }
  return null;
}

/** Pushes an item's change and opens its pull request. Returns where it is, or null if it changed nothing. */
export async function publishItem(team: LiveTeam, checkout: Checkout, ticket: string): Promise<string | null> {
  await observeLive(team);
  const state = team.refresh();
  const request = state.board.get(ticket);
  const record = state.history.of(GitHistory).changes.records.get(ticket);
  if (!request || !record) throw new UserError('It has no branch of its own.');
  if (!(await team.withGitLock(() => leaveOutOwnFiles(checkout, record)))) return null;
  await observeLive(team);
  const { url, remote, remoteBranch } = await publishChange(
    {
      state: team.refresh(),
      request,
      record,
      run: (command) => team.runShell(command),
      unlessWithdrawn: (work) => team.withGitLock(work),
    },
    {},
  ).finally(() => observeLive(team));
  return url ?? `${remote}/${remoteBranch}`;
}

/** Marks the items whose pull requests have been merged, and pulled into the person's branch. */
export async function markMerged(team: LiveTeam, run: BacklogRun): Promise<void> {
  const { project, history } = team.store.getState();
  const backlog = history.of(BacklogHistory);
  if (!backlog.offered.has(run.file)) return;
  await refreshPullRequests(team.store.getState());
  await observeLive(team);
  const { repository, head } = await openCheckout(project, run);
  const merged: string[] = [];
  for (const { key, done } of trustedList(project, backlog, run.file).items) {
    const commit = !done && publishedAs(run.file, key, team.store.getState())?.merged?.commit;
    if (commit && (await isAncestor(repository, commit, head).catch(() => false))) merged.push(key);
  }
  if (merged.length === 0) return;
  let list = trustedList(project, backlog, run.file);
  for (const key of merged) list = parseList({ ...list, text: withPass(list, key) });
  trust(project, list.text);
  writeList(project, run.file, list.text);
}

/** Takes a role's edits to the list, the progress file and the config off a branch. Returns whether any work is left. */
async function leaveOutOwnFiles({ repository, ours }: Checkout, { branch, start }: ChangeRecord): Promise<boolean> {
  const tip = await tipOf(repository, branch);
  if (!tip || !start) return false;
  const files = await changedFiles(repository, { from: start, to: tip });
  const own = files.filter(({ path }) => ours.includes(path));
  if (own.length > 0 && own.length < files.length) {
    const tree = await treeOf(repository, await overlay(repository, tip, own, 'from'));
    const commit = await commitTree(await asPerson(repository), tree, [tip], "Leave the backlog's files as they were");
    await moveBranch(repository, branch, commit, tip);
  }
  return own.length < files.length;
}
