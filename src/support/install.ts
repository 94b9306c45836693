import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const packageRoot: string = fileURLToPath(new URL('../..', import.meta.url));

export const version: string = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')).version;

/** When this code was put on disk, which tells two builds of one version apart. npm sets every mtime to one date. */
export const installedAt: number = statSync(fileURLToPath(import.meta.url)).ctimeMs;

/** The command line that runs this very agentteam, whatever PATH holds. */
export const selfCommand: readonly [string, string] = [process.execPath, join(packageRoot, 'bin', 'agentteam.js')];

export const SHIPPED_ROLES: string = join(packageRoot, 'roles');

/** Whether another process runs an older agentteam than this one. */
export function isOlder(theirs: { version: string; installedAt?: number }): boolean {
  const order = version.localeCompare(theirs.version, 'en', { numeric: true });
  return order > 0 || (order === 0 && installedAt > (theirs.installedAt ?? 0));
}
