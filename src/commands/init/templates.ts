import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { UserError } from '../../support/errors.ts';
import { SHIPPED_ROLES } from '../../support/install.ts';
import { suggest } from '../../support/text.ts';

export const TEAM_FILE = 'team.yaml';

/** The folder of a team to copy: a path, one of the user's own, or a shipped one, in that order. */
export function findTeam(name: string, cwd: string): string {
  const isPath = name.includes('/');
  const found = [resolve(cwd, name), ...(isPath ? [] : teamFolders().map((folder) => join(folder, name)))].find(isTeam);
  if (found) return found;
  if (isPath) throw new UserError(`${name} is not a team: it has no ${TEAM_FILE}.`);
  throw new UserError(`There is no team ${name}. ${suggest(name, teamNames())}`);
}

export function teamNames(): string[] {
  return teamFolders()
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).filter((name) => isTeam(join(folder, name))));
}

function teamFolders(): string[] {
  return [join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'agentteam', 'teams'), SHIPPED_ROLES];
}

function isTeam(folder: string): boolean {
  return existsSync(join(folder, TEAM_FILE));
}
