import { UserError } from '../support/errors.ts';
import { CONFIG_FILE, findRoot } from '../support/project-root.ts';
import { hostPid } from './runtime.ts';

/** The project that a command is about. A team that runs is found even while git has taken its config away. */
export function currentRoot(folder: string): string | null {
  return findRoot(folder, (candidate) => hostPid(candidate) !== null);
}

export function requireRoot(folder: string): string {
  const root = currentRoot(folder);
  if (!root) throw new UserError(`There is no ${CONFIG_FILE} in ${folder} or above it. Run \`agentteam init\` first.`);
  return root;
}
