// `git stash -u` and `git switch` can take the config away from a team that is at work. It then goes by this copy.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import { logFault } from '../support/log.ts';
import { configFileOf } from '../support/project-root.ts';
import { hostPid, stateFile } from './runtime.ts';

/** For the server, each time that it has read the config. */
export function saveConfigCopy(root: string): void {
  try {
    const file = configFileOf(root);
    // A config may hold keys.
    if (existsSync(file)) writeFileSync(copyOf(root), readFileSync(file), { mode: 0o600 });
  } catch (error) {
    // A full disk must not keep the team from starting.
    logFault(error);
  }
}

export function removeConfigCopy(root: string): void {
  rmSync(copyOf(root), { force: true });
}

/** It is removed last of all, so one that outlasts its team shows that the stop was not finished. */
export function savedConfigCopy(root: string): string | null {
  return existsSync(copyOf(root)) ? copyOf(root) : null;
}

/** Null unless the config is gone and the team runs. */
export function configCopyInUse(root: string): string | null {
  return !existsSync(configFileOf(root)) && hostPid(root) ? savedConfigCopy(root) : null;
}

function copyOf(root: string): string {
  return stateFile(root, 'config');
}
