import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/polling.ts';
import type { LiveTeam } from './live-team.ts';
import type { RoleRunner } from './role-runner.ts';

/** Two Escs that arrive together are read as one key with Alt. */
const KEY_GAP_MS = 200;
/** A prompt that is being typed is about to start a turn, so we wait this long for it. */
const DELIVERY_WAIT_MS = 3000;
/** An agent that is only just starting its turn may miss the keys. They are far enough apart not to count as a pair. */
const RETRY = { afterMs: 3000, times: 3 };

/** Stops a role's turn, and returns whether it was in one. A dialog gets no key, as that would answer it. */
export async function interruptTurn(team: LiveTeam, runner: RoleRunner, { goOn }: { goOn: boolean }): Promise<boolean> {
  await until(() => !runner.delivering, DELIVERY_WAIT_MS);
  if (!(await press(runner))) return false;
  team.record({ type: 'interrupted', role: runner.role.id, goOn });
  // Of an agent that we cannot read, output is no proof that the turn goes on.
  if (runner.profile.seesBox) void insist(runner);
  return true;
}

async function press(runner: RoleRunner): Promise<boolean> {
  let pressed = 0;
  for (const key of runner.profile.interrupt) {
    if (pressed > 0) await sleep(KEY_GAP_MS);
    if (runner.look().state !== 'working') break;
    runner.pane.write(key);
    pressed++;
  }
  return pressed > 0;
}

async function insist(runner: RoleRunner): Promise<void> {
  const { busySince, turn } = runner;
  for (let tries = 0; tries < RETRY.times; tries++) {
    await sleep(RETRY.afterMs, null, { ref: false });
    runner.look();
    if (busySince === null || runner.busySince !== busySince || runner.turn !== turn) return;
    await press(runner);
  }
}
