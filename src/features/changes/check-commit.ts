import type { Entry } from '../../board/entry.ts';
import type { Project } from '../../config/project.ts';
import type { CheckResult } from '../../team/live-team.ts';
import type { RunShell } from '../../team/shell.ts';
import { runCheck } from '../checks/index.ts';
import { SetupError, withSpareWorktree } from '../worktrees/index.ts';

interface CommitCheck {
  /** Each purpose has a worktree of its own, and one user at a time. */
  purpose: 'merge' | 'check';
  request: Entry;
  commit: string;
  commands: string[];
}

/** Runs a change's checks on exactly one commit, in a worktree that has nothing else. */
export async function checkCommit(
  project: Project,
  run: RunShell,
  { purpose, request, commit, commands }: CommitCheck,
): Promise<CheckResult[]> {
  const logName = `${request.id}-${purpose}-${commit.slice(0, 7)}`;
  try {
    return await withSpareWorktree({ project, run, name: purpose, commit }, ({ folder, env }) =>
      runCheck(run, project, { commands, cwd: folder, env: { ...builderEnv(project, request), ...env }, logName }),
    );
  } catch (error) {
    if (error instanceof SetupError) return [{ name: 'setup', passed: false, detail: error.message }];
    throw error;
  }
}

/** A check may need the variables of the role that it belongs to, and gets no more say than that role has. */
function builderEnv({ roles }: Project, request: Entry): Record<string, string> {
  const builders = roles.filter(({ id }) => [request, ...request.children].some(({ holder }) => holder === id));
  const role = builders.find(({ check }) => check.length > 0) ?? builders[0];
  return role ? { ...role.env, AGENTTEAM_ROLE: role.id } : {};
}
