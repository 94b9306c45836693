import { vi } from 'vitest';
import { stringify } from 'yaml';
import { loadProject } from '../../../src/features/load.ts';
import { withSpareWorktree } from '../../../src/features/worktrees/index.ts';
import { Shell } from '../../../src/team/shell.ts';
import { makeRepository } from '../../git/repository.ts';
import { scratch } from '../../support/scratch.ts';

export async function projectWith(config: object, files: Record<string, string>) {
  const repository = await makeRepository({
    '.agentteamrc': stringify({ isolation: 'worktree', roles: { DEV01: {} }, ...config }),
    ...files,
  });
  vi.stubEnv('XDG_DATA_HOME', scratch());
  const project = loadProject(repository.top);
  const shell = new Shell(project.root, () => {});
  const ran: string[] = [];
  const run = (request) => ran.push(request.command) && shell.run(request);
  /** Prepares the worktree for another change, and returns its folder. */
  const next = () =>
    withSpareWorktree(
      { project, run, name: 'try', commit: repository.git('rev-parse', 'HEAD') },
      async (it) => it.folder,
    );
  return { ...repository, project, ran, next };
}
