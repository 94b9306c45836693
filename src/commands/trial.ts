import type { Project } from '../config/project.ts';
import { runCheck } from '../features/checks/index.ts';
import { loadHostCommands } from '../features/hosts/index.ts';
import { removeSpareWorktree, SetupError, withSpareWorktree } from '../features/worktrees/index.ts';
import type { CheckResult } from '../team/live-team.ts';
import { Shell } from '../team/shell.ts';
import { prepareLogs } from '../tickets/workspace.ts';

/** One of a config's checks, with the variables of a role that has it. */
export interface Check {
  commands: string[];
  env: Record<string, string>;
}

export interface Trial {
  /** Why `setup` failed, if it did. No check has run then. */
  setupFault: string | null;
  /** The result of each check's last command to run. */
  results: CheckResult[];
  /** The person pressed Ctrl-C, which ends the trial and nothing else. */
  skipped: boolean;
}

/** Runs `setup` and checks as a builder's would run: in a new worktree at the person's HEAD, or else in the checkout. */
export async function tryCommands(project: Project, checks: Check[]): Promise<Trial> {
  prepareLogs(project.workspace);
  const shell = new Shell(project.root, () => {});
  const run = shell.run.bind(shell);
  const trial: Trial = { setupFault: null, results: [], skipped: false };
  const runChecks = async ({ folder, env: ports }: { folder: string; env: Record<string, string> }): Promise<void> => {
    for (const [index, { commands, env }] of checks.entries()) {
      if (trial.skipped) return;
      const request = { commands, cwd: folder, env: { ...env, ...ports }, logName: `trial-${index + 1}` };
      trial.results.push(...(await runCheck(run, project, request)).slice(-1));
    }
  };
  // The terminal sends the signal to the running command too.
  const skip = (): void => {
    trial.skipped = true;
  };
  const name = `trial-${process.pid}`;
  process.once('SIGINT', skip);
  try {
    if (project.config.isolation === 'shared') await runChecks({ folder: project.root, env: {} });
    else await withSpareWorktree({ project, run, name, commit: 'HEAD' }, runChecks);
  } catch (error) {
    if (error instanceof SetupError) trial.setupFault = error.message;
    else if (!trial.skipped) throw error;
  } finally {
    process.off('SIGINT', skip);
    await removeSpareWorktree(project, name);
  }
  return trial;
}

/** The same on a host. */
export async function tryOnHost(project: Project, host: string, checks: Check[]): Promise<Trial> {
  const checkCommit = (await loadHostCommands()).commitChecker(project, host);
  const trial: Trial = { setupFault: null, results: [], skipped: false };
  try {
    // With no check, `setup` is still tried.
    for (const [index, check] of (checks.length > 0 ? checks : [{ commands: [], env: {} }]).entries()) {
      const results = await checkCommit(
        { name: 'trial', commit: 'HEAD' },
        { ...check, logName: `trial-${host}-${index + 1}` },
      );
      trial.results.push(...results.slice(-1));
    }
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    trial.setupFault = error.message;
  }
  return trial;
}
