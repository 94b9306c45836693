import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from './errors.ts';

export const CONFIG_FILE = '.agentteamrc';

/** The project that a folder belongs to. A pane names its own, as its agent may work anywhere. */
export function findRoot(folder: string): string | null {
  const named = process.env.AGENTTEAM_PROJECT;
  return (named && search(named)) || search(folder);
}

export function requireRoot(folder: string): string {
  const root = findRoot(folder);
  if (!root) throw new UserError(`There is no ${CONFIG_FILE} in ${folder} or above it. Run \`agentteam init\` first.`);
  return root;
}

function search(folder: string): string | null {
  if (existsSync(join(folder, CONFIG_FILE))) return realpathSync(folder);
  return dirname(folder) === folder ? null : search(dirname(folder));
}
