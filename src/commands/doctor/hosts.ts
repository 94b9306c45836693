import { hostsOf, type Project } from '../../config/project.ts';
import { loadHostCommands } from '../../features/hosts/index.ts';
import type { Finding } from './doctor.ts';

/** Logs in to each host that has a role, puts this version there, looks for the agents, and tries setup and check. */
export async function checkHosts(project: Project): Promise<Finding[]> {
  const check = async (host: string): Promise<Finding[]> => {
    const { ok, detail } = await (await loadHostCommands()).examineHost(project, host);
    const tried = ok ? await (await import('./worktree.ts')).checkWorktree(project, host) : [];
    return [{ check: `host ${host}`, result: ok ? 'ok' : 'failed', detail }, ...tried];
  };
  return (await Promise.all(hostsOf(project).map(check))).flat();
}
