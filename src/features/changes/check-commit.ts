import type { Entry } from '../../board/entry.ts';
import { mayRunOn, type Project } from '../../config/project.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import type { CheckResult } from '../../team/live-team.ts';
import type { RunShell } from '../../team/shell.ts';
import { localCheckouts } from '../checks/index.ts';
import { loadHostCommands } from '../hosts/index.ts';
import { SetupError } from '../worktrees/index.ts';
import { checkingHostOf } from './remote-code.ts';

interface CommitCheck {
  /** Each purpose has a worktree of its own, and one user at a time. */
  purpose: 'merge' | 'check';
  request: Entry;
  commit: string;
  commands: string[];
}

/** Runs a change's checks on exactly one commit, in a worktree that has nothing else, on the machine that built it. */
export async function checkCommit(
  state: ProjectState,
  run: RunShell,
  { purpose, request, commit, commands }: CommitCheck,
): Promise<CheckResult[]> {
  const { project } = state;
  const logName = `${request.id}-${purpose}-${commit.slice(0, 7)}`;
  const host = checkingHostOf(request, state);
  const check = host
    ? (await loadHostCommands()).commitChecker(project, host)
    : localCheckouts(project, run).checkCommit;
  try {
    return await check({ name: purpose, commit }, { commands, env: builderEnv(project, request, host), logName });
  } catch (error) {
    if (error instanceof SetupError) return [{ name: 'setup', passed: false, detail: error.message }];
    throw error;
  }
}

/** A check may need the variables of the role that it belongs to, and may call only the commands that this role may. */
function builderEnv(project: Project, request: Entry, host: string | undefined): Record<string, string> {
  const builders = project.roles.filter(
    (role) => mayRunOn(project, role, host) && [request, ...request.children].some(({ holder }) => holder === role.id),
  );
  const role = builders.find(({ check }) => check.length > 0) ?? builders[0];
  return role ? { ...role.env, AGENTTEAM_ROLE: role.id } : {};
}
