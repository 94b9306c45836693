import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { gitFolderOf } from './git-folder.ts';

export const CONFIG_FILE = '.agentteamrc';
/** In the git folder of a role's worktree. It holds the top of the person's checkout. */
export const CHECKOUT_FILE = 'agentteam-checkout';

/** Whether a folder that has no config counts as a project all the same. */
export type HasTeam = (folder: string) => boolean;

/** The project that a folder belongs to. A pane names its own, as its agent may work anywhere. */
export function findRoot(folder: string, hasTeam: HasTeam = () => false): string | null {
  const named = process.env.AGENTTEAM_PROJECT;
  return (named && search(named, hasTeam)) || search(inPersonsCheckout(folder), hasTeam);
}

/** The config that a project goes by: its own, or else the one that `do` wrote for it. */
export function configFileOf(root: string): string {
  const own = join(root, CONFIG_FILE);
  const other = existsSync(own) ? null : privateConfigFile(root);
  return other && existsSync(other) ? other : own;
}

/** Where `do` keeps the config of a checkout that has none. Null for a folder that is not the top of one. */
export function privateConfigFile(root: string): string | null {
  const gitFolder = gitFolderOf(root);
  return gitFolder && join(gitFolder, 'agentteam', CONFIG_FILE);
}

/** What `do` chose for one repository says nothing of another that lies inside it. */
function search(folder: string, hasTeam: HasTeam, inSameRepository = true): string | null {
  if (existsSync(inSameRepository ? configFileOf(folder) : join(folder, CONFIG_FILE))) return realpathSync(folder);
  if (inSameRepository && hasTeam(folder)) return folder;
  return dirname(folder) === folder ? null : search(dirname(folder), hasTeam, inSameRepository && !gitFolderOf(folder));
}

/** A role's worktree has a copy of the config, but is no project: a second server there would share the tickets. */
function inPersonsCheckout(folder: string, top = folder): string {
  const gitFolder = gitFolderOf(top);
  if (!gitFolder) return dirname(top) === top ? folder : inPersonsCheckout(folder, dirname(top));
  const file = join(gitFolder, CHECKOUT_FILE);
  return existsSync(file) ? join(readFileSync(file, 'utf8'), relative(top, folder)) : folder;
}
