import type { Project, Role } from '../../config/project.ts';
import { worktreeOf } from '../../config/schema/git.ts';
import { openWorktree } from '../../git/worktree.ts';
import type { Checkouts } from '../../team/machine.ts';
import { repositoryOf } from '../../team/repository.ts';
import type { RunShell } from '../../team/shell.ts';
import { isSetUp, prepareFor, setUp, type Workplace, withSpareWorktree } from '../worktrees/index.ts';
import { runCheck } from './run-check.ts';

/** The checkouts of the machine on which this process runs. */
export function localCheckouts(project: Project, run: RunShell): Checkouts {
  const workplaceOf = async ({ id, folder, env }: Role): Promise<Workplace> => {
    const main = await repositoryOf(project);
    const worktree = await openWorktree(main, worktreeOf(project.root, id));
    return { project, main, worktree, folder, name: id, env: { ...env, AGENTTEAM_ROLE: id }, run };
  };
  return {
    fetch: async () => {},
    isSetUp: async (role) => isSetUp(await workplaceOf(role)),
    setUp: async (role) => setUp(await workplaceOf(role)),
    prepare: async (role, change, options) => prepareFor(await workplaceOf(role), change, options),
    check: (role, order) => runCheck(run, project, { ...order, cwd: role.folder }),
    checkCommit: (spare, order) =>
      withSpareWorktree({ project, run, ...spare }, ({ folder, env }) =>
        runCheck(run, project, { ...order, cwd: folder, env: { ...order.env, ...env } }),
      ),
  };
}
