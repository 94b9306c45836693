import { join, relative } from 'node:path';
import type { Project } from '../../config/project.ts';
import { failureExcerpt } from '../../team/failure-excerpt.ts';
import type { CheckResult } from '../../team/live-team.ts';
import type { RunShell } from '../../team/shell.ts';

interface CheckRequest {
  commands: string[];
  cwd: string;
  env: Record<string, string>;
  /** Each command's output goes to `checks/NAME-N.log` among the logs. */
  logName: string;
}

/** Runs a check's commands in order, up to the first that fails. Each waits for its turn under `limits.checks`. */
export async function runCheck(
  run: RunShell,
  { root, config, workspace }: Project,
  { commands, cwd, env, logName }: CheckRequest,
): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const [index, command] of commands.entries()) {
    const log = join(workspace.logs, 'checks', `${logName}-${index + 1}.log`);
    const { failure } = await run({
      command,
      cwd,
      // CI keeps test runners from watching.
      env: { CI: '1', ...env },
      log,
      timeout: config.limits.check,
      queue: { name: 'checks', limit: config.limits.checks ?? Number.POSITIVE_INFINITY },
    });
    // The check may have deleted its own log.
    const detail = failure && `It failed: ${failure}. ${await failureExcerpt(log).catch(() => '')}`.trimEnd();
    results.push({ name: command, passed: !failure, log: relative(root, log), ...(detail && { detail }) });
    if (failure) break;
  }
  return results;
}
