import { until } from '../support/polling.ts';
import type { LiveTeam } from './live-team.ts';
import type { RoleRunner } from './role-runner.ts';

/** A prompt that is being typed is about to start a turn, so we wait this long for it. */
const DELIVERY_WAIT_MS = 3000;

/** Stops a role's turn, and returns whether it was in one. With `goOn`, it is later told to go on. */
export async function interruptTurn(team: LiveTeam, runner: RoleRunner, { goOn }: { goOn: boolean }): Promise<boolean> {
  await until(() => !runner.delivering, DELIVERY_WAIT_MS);
  const interrupted = await runner.agent.interrupt();
  if (interrupted) team.record({ type: 'interrupted', role: runner.role.id, goOn });
  return interrupted;
}
