// The hosts on which a team may have processes. `down` needs them even when the config is broken or has lost one.
import { readFileSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import { stateFile } from '../../api/runtime.ts';
import type { HostConfig } from '../../config/schema/hosts.ts';
import { logFault } from '../../support/log.ts';

/** By name, each with the settings by which it was last reached. */
export function hostsInUse(root: string): Record<string, HostConfig> {
  try {
    return { ...JSON.parse(readFileSync(stateFile(root, 'hosts'), 'utf8')) };
  } catch {
    return {};
  }
}

/** With undefined, it is no longer in use. */
export function noteHostInUse(root: string, name: string, host: HostConfig | undefined): void {
  try {
    writeFileSync(stateFile(root, 'hosts'), JSON.stringify({ ...hostsInUse(root), [name]: host }), { mode: 0o600 });
  } catch (error) {
    // A full disk must not cost the link.
    logFault(error);
  }
}
