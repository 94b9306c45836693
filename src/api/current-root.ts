import { UserError } from '../support/errors.ts';
import { CONFIG_FILE, findRoot, type HasTeam } from '../support/project-root.ts';
import { hostPid } from './runtime.ts';

/** The project that a command is about. A team that runs is found even while git has taken its config away. */
export function currentRoot(folder: string, hadTeam: HasTeam = () => false): string | null {
  return findRoot(folder, (candidate) => hostPid(candidate) !== null || hadTeam(candidate));
}

export function requireRoot(folder: string, hadTeam?: HasTeam): string {
  const root = currentRoot(folder, hadTeam);
  if (!root) throw new UserError(`There is no ${CONFIG_FILE} in ${folder} or above it. Run \`agentteam init\` first.`);
  return root;
}
