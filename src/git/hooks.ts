import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../support/errors.ts';
import { asPerson, treeOf } from './commits.ts';
import { withFolders } from './file-details.ts';
import { type Repository, withPrivateIndex, withTemporaryFolder } from './repository.ts';
import { fields, git, runGit, withEnv } from './run.ts';
import { linkInto } from './scratch.ts';
import { changedFiles, overlay } from './trees.ts';

export interface Draft {
  /** A tree, or a commit that has it. */
  tree: string;
  parents: string[];
  message: string;
  /** False for a commit that only takes others back, which no hook may refuse. */
  hooks?: boolean;
}

/**
 * Makes a commit as the person's `git commit` would, with their identity, hooks and signing, but moves no branch. The
 * hooks run in a scratch copy, so that what they change is never confused with what the person saves meanwhile. If
 * the tree that comes back is not the draft's, a hook has altered it.
 */
export async function commitWithHooks(repository: Repository, draft: Draft): Promise<{ commit: string; tree: string }> {
  const first = draft.parents.length > 1 ? 'pre-merge-commit' : 'pre-commit';
  const [author, hooks, signs, drafted] = await Promise.all([
    asPerson(repository),
    draft.hooks === false ? [] : hooksAmong(repository, [first, 'prepare-commit-msg', 'commit-msg']),
    git(repository, ['config', '--type=bool', 'commit.gpgSign'], { accept: [1] }),
    treeOf(repository, draft.tree),
  ]);
  const plain = { ...draft, tree: drafted, message: `${draft.message.replaceAll('\0', '').trimEnd()}\n` };
  const { tree, message } = hooks.length > 0 ? await runHooks(author, hooks, plain) : plain;
  const options = [...draft.parents.flatMap((parent) => ['-p', parent]), ...(signs === 'true' ? ['-S'] : [])];
  return { commit: await git(author, ['commit-tree', ...options, tree], { input: message }), tree };
}

/** Whether `commitWithHooks` would do more than make a plain commit. */
export async function hasCommitRules(repository: Repository): Promise<boolean> {
  const hooks = await hooksAmong(repository, ['pre-commit', 'prepare-commit-msg', 'commit-msg']);
  return (
    hooks.length > 0 || (await git(repository, ['config', '--type=bool', 'commit.gpgSign'], { accept: [1] })) === 'true'
  );
}

/** What the checkout has beyond the tree in an index. What HEAD has and the tree lacks is being deleted, and is left out. */
async function beyondIndex(indexed: Repository): Promise<string[]> {
  const [others, tracked] = await Promise.all([
    git(indexed, ['ls-files', '-z', '--others', '--directory']),
    git(indexed, ['ls-tree', '-r', '-t', '-z', '--name-only', 'HEAD']),
  ]);
  const deleted = new Set(fields(tracked));
  return fields(others)
    .map((path) => path.replace(/\/$/, ''))
    .filter((path) => !deleted.has(path));
}

async function hooksAmong(repository: Repository, names: string[]): Promise<string[]> {
  const folder = await git(repository, ['rev-parse', '--path-format=absolute', '--git-path', 'hooks'], { hooks: true });
  return names.filter((name) => existsSync(join(folder, name)));
}

function runHooks(repository: Repository, hooks: string[], draft: Draft): Promise<Draft> {
  return withTemporaryFolder((folder) =>
    withPrivateIndex(repository, async (indexed, index) => {
      const scratch = await scratchCopy(indexed, folder, draft.tree);
      const linked = new Set(await beyondIndex(indexed));
      await linkInto(repository, folder, draft.tree, [...linked]);
      const file = `${index}.message`;
      writeFileSync(file, draft.message);
      const args: Record<string, string[]> = { 'prepare-commit-msg': [file, 'message'], 'commit-msg': [file] };
      for (const name of hooks) {
        await runGit(scratch, ['hook', 'run', '--ignore-missing', name, '--', ...(args[name] ?? [])], {
          hooks: true,
        }).catch((error) => {
          throw new UserError(`The ${name} hook refused it: ${messageOf(error).replace(/^git hook failed: /, '')}`);
        });
      }
      const staged = await git(scratch, ['write-tree']);
      // A hook's `git add -A` takes our links along.
      const links = (await changedFiles({ ...repository, excluded: [] }, { from: draft.tree, to: staged })).filter(
        ({ path }) => withFolders(path).some((above) => linked.has(above)),
      );
      return { ...draft, tree: await overlay(repository, staged, links, 'from'), message: readFileSync(file, 'utf8') };
    }),
  );
}

/** A folder with a tree's files, in which git sees the person's repository, branch and settings. */
async function scratchCopy(indexed: Repository, folder: string, tree: string): Promise<Repository> {
  symlinkSync(indexed.gitDir, join(folder, '.git'));
  const scratch = withEnv({ ...indexed, top: folder }, { GIT_EDITOR: ':' });
  const pinned = withEnv(scratch, { GIT_DIR: indexed.gitDir, GIT_WORK_TREE: folder });
  await git(pinned, ['read-tree', '--reset', '-u', '--no-sparse-checkout', tree]);
  // A submodule's repository names its own folder, and only the environment overrules that.
  return (await git(indexed, ['config', 'core.worktree'], { accept: [1] })) ? pinned : scratch;
}
