import { setTimeout as sleep } from 'node:timers/promises';
import type { RolePane } from './role-pane.ts';

/** Two Escs that arrive together are read as one key with Alt. */
const KEY_GAP_MS = 200;
/** An agent that is only just starting its turn may miss the keys. The tries are too far apart to count as a pair. */
const RETRY = { afterMs: 3000, times: 3 };

/** Stops an agent's turn, and returns whether it was in one. A dialog gets no key, as that would answer it. */
export async function interrupt(role: RolePane): Promise<boolean> {
  // Taken back first: an agent that takes a message just as it is interrupted might never act on it.
  role.mailbox.withdraw();
  if (!(await press(role))) return false;
  // Of an agent that we cannot read, output is no proof that the turn goes on.
  if (role.seesBox) void retry(role);
  return true;
}

async function press(role: RolePane): Promise<boolean> {
  const { turns } = role;
  let pressed = 0;
  for (const key of role.rules?.interrupt ?? []) {
    if (pressed > 0) await sleep(KEY_GAP_MS);
    if (role.look().state !== 'working' || role.turns !== turns) break;
    role.pane.write(key);
    role.interruptedAt = Date.now();
    pressed++;
  }
  return pressed > 0;
}

async function retry(role: RolePane): Promise<void> {
  const { busySince, turns } = role;
  for (let tries = 0; tries < RETRY.times; tries++) {
    await sleep(RETRY.afterMs, null, { ref: false });
    role.look();
    if (busySince === null || role.busySince !== busySince || role.turns !== turns) return;
    await press(role);
  }
}
