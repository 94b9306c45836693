import { setTimeout as sleep } from 'node:timers/promises';
import type { RolePane } from './role-pane.ts';

/** Ctrl+Z as a plain byte, and as the kitty protocol and modifyOtherKeys send it. */
const CTRL_Z = /\x1a|\x1b\[122;5u|\x1b\[27;5;122~/;
/** The waits before each signal. One that comes before the agent has stopped itself does nothing. */
const WAITS_MS = [300, 700, 2000, 7000];

/** After Ctrl+Z an agent waits for a shell's `fg`, and a role's pane has no shell. This does what `fg` would. */
export async function resumeAfterSuspend(role: RolePane, keys: Buffer): Promise<void> {
  const agent = CTRL_Z.test(keys.toString('latin1')) && role.state.process;
  if (!agent) return;
  for (const wait of WAITS_MS) {
    await sleep(wait, null, { ref: false });
    if (role.state.process !== agent || agent.exit) return;
    try {
      // It leads its own process group, and a launcher's child is in that too.
      process.kill(-agent.pid, 'SIGCONT');
    } catch {
      return;
    }
  }
}
