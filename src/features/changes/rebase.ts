import { asPerson, commitTree, isAncestor, treeOf } from '../../git/commits.ts';
import { commitWithHooks, hasCommitRules } from '../../git/hooks.ts';
import type { Repository } from '../../git/repository.ts';
import { git, withEnv } from '../../git/run.ts';
import { replay } from '../../git/trees.ts';
import type { Span } from './change-branch.ts';
import { combine } from './update.ts';

interface Commit {
  commit: string;
  parents: string[];
  message: string;
  /** The variables with which git writes its author again. */
  author: Record<string, string>;
}

/**
 * Makes a change's own commits again on another commit. No branch moves. If they fit only when taken together, or
 * include a merge, they become one commit with the first one's message.
 */
export async function rebase(
  repository: Repository,
  span: Span,
  target: string,
): Promise<{ head: string } | { conflicts: string[] }> {
  const whole = await combine(repository, span, target);
  if (whole.conflicts.length > 0) return { conflicts: whole.conflicts };
  const commits = await commitsOf(repository, span);
  const committer = await asPerson(repository);
  const copy = ({ author, message }: Commit, tree: string, parent: string): Promise<string> =>
    commitTree(withEnv(committer, author), tree, [parent], message);

  let head = target;
  for (const commit of commits) {
    const [from, other] = commit.parents;
    const step = from && !other ? await replay(repository, { from, to: commit.commit }, head) : null;
    if (!step || step.conflicts.length > 0) return { head: await copy(commits[0] ?? commit, whole.tree, target) };
    head = await copy(commit, step.tree, head);
  }
  return { head };
}

/**
 * Takes a change's commits through the person's hooks and signing, if they have any, and returns the new head. A commit
 * that these leave as it was is kept, and so are those that have been pushed.
 */
export async function finishCommits(repository: Repository, span: Span, pushed?: string | null): Promise<string> {
  if (!(await hasCommitRules(repository))) return span.head;
  let made: string | undefined;
  for (const { commit, parents, message, author } of await commitsOf(repository, span)) {
    const [first = span.start, ...others] = parents;
    const parent = made ?? first;
    if (parent === first && pushed && (await isAncestor(repository, commit, pushed))) {
      made = commit;
      continue;
    }
    const isSame = (await treeOf(repository, parent)) === (await treeOf(repository, first));
    const { tree, conflicts } = isSame
      ? { tree: commit, conflicts: [] }
      : await replay(repository, { from: first, to: commit }, parent);
    // A hook has reworded lines that this commit changes too. It will see them again.
    const draft = { tree: conflicts.length > 0 ? commit : tree, parents: [parent, ...others], message };
    const finished = (await commitWithHooks(withEnv(repository, author), draft)).commit;
    made =
      (await comparableCommit(repository, finished)) === (await comparableCommit(repository, commit))
        ? commit
        : finished;
  }
  return made ?? span.head;
}

/** A commit's tree, parents and message, and whether it is signed. */
async function comparableCommit(repository: Repository, commit: string): Promise<string> {
  const text = await git(repository, ['cat-file', 'commit', commit]);
  const end = text.indexOf('\n\n');
  return `${text.slice(0, end).match(/^(?:tree .*|parent .*|gpgsig)/gm)}${text.slice(end).trimEnd()}`;
}

async function commitsOf(repository: Repository, { start, head }: Span): Promise<Commit[]> {
  const fields = ['%H', '%P', '%an', '%ae', '%aI', '%B'];
  const args = ['rev-list', '--first-parent', '--reverse', '--no-commit-header', `--format=${fields.join('%x00')}%x00`];
  const values = (await git(repository, [...args, `${start}..${head}`])).split('\0');
  const commits: Commit[] = [];
  while (values.length >= fields.length) {
    const [commit = '', parents = '', name = '', email = '', date = '', message = ''] = values.splice(0, fields.length);
    const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    commits.push({
      commit: commit.trim(),
      parents: parents.split(' '),
      message: message.trimEnd(),
      author,
    });
  }
  return commits;
}
