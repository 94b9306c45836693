import type { Project, Role } from '../../config/project.ts';
import { inWorktree, worktreeOf } from '../../config/schema/git.ts';
import type { Repository } from '../../git/repository.ts';
import { changedFiles, type FileChange } from '../../git/trees.ts';
import { openWorktree } from '../../git/worktree.ts';
import type { CheckedTree } from '../../team/live-team.ts';
import { repositoryOf } from '../../team/repository.ts';

/** The checkout in which a role works. */
export async function checkoutOf(project: Project, role: Role): Promise<Repository> {
  const main = await repositoryOf(project);
  return inWorktree(project, role) ? openWorktree(main, worktreeOf(project.root, role.id)) : main;
}

/** How a tree differs from the one that was checked, within the project and apart from the check's own output. */
export async function changedSince(repository: Repository, checked: CheckedTree, tree: string): Promise<FileChange[]> {
  if (tree === checked.tree) return [];
  const inside = repository.prefix && `${repository.prefix}/`;
  const changes = await changedFiles(repository, { from: checked.tree, to: tree });
  return changes.filter(({ path }) => path.startsWith(inside) && !checked.rewrites.includes(path));
}
