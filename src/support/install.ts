import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const packageRoot: string = fileURLToPath(new URL('../..', import.meta.url));

export const version: string = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')).version;

/** The command line that runs this very agentteam, whatever PATH holds. */
export const selfCommand: readonly [string, string] = [process.execPath, join(packageRoot, 'bin', 'agentteam.js')];

export const SHIPPED_ROLES: string = join(packageRoot, 'roles');
