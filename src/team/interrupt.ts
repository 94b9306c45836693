import type { Entry } from '../board/entry.ts';
import { currentTasks } from '../routing/current-tasks.ts';
import type { TeamState } from '../routing/plan-input.ts';
import { ownTaskOf } from '../routing/wants.ts';
import { until } from '../support/polling.ts';
import type { Duty, LiveTeam } from './live-team.ts';
import type { RoleRunner } from './role-runner.ts';

/** A prompt that is being typed is about to start a turn, so we wait this long for it. */
const DELIVERY_WAIT_MS = 3000;
/** How long a role has to hear in mid-turn that its task is called off, and to stop. It may be in one long command. */
const STOP_WITHIN_MS = 30_000;

/**
 * Stops the turn that a role is in at this moment, and never a later one. Returns whether it did. With `goOn`, the role
 * is later told to go on.
 */
export async function interruptTurn(team: LiveTeam, runner: RoleRunner, { goOn }: { goOn: boolean }): Promise<boolean> {
  const { turn } = runner;
  turn.interrupted = true;
  await promptTyped(runner);
  const interrupted = runner.turn === turn && (await runner.agent.interrupt());
  turn.interrupted = interrupted;
  if (interrupted) team.record({ type: 'interrupted', role: runner.role.id, goOn });
  return interrupted;
}

/** Waits a little for a prompt that is being typed, if there is one. */
export function promptTyped(runner: RoleRunner): Promise<void> {
  return until(() => !runner.delivering, DELIVERY_WAIT_MS);
}

/** The one of these tasks that a role is in a turn for, if any. Ask before they are called off. */
export function taskAtWork(runner: RoleRunner, tasks: Entry[], state: TeamState): Entry | undefined {
  if (runner.busySince === null && !runner.delivering && !runner.turn.collected) return undefined;
  const role = runner.role.id;
  const trigger = state.board.get(runner.turn.tickets[0] ?? '');
  const own = (trigger && ownTaskOf(trigger, role)) ?? currentTasks(state).get(role);
  return tasks.find(({ id }) => id === own?.id || id === own?.continues);
}

/**
 * Ends a turn whose task is called off, and returns whether it was interrupted at once. An agent that takes messages in
 * mid-turn gets the note about it at its next tool call instead, which needs no key.
 */
export async function stopWork(team: LiveTeam, runner: RoleRunner, { now }: { now: boolean }): Promise<boolean> {
  const byMessage = !now && runner.view.takesMessages;
  // At a dialog nothing can be pressed, so the interrupt is owed until the turn goes on.
  runner.turn.stopAt = Date.now() + (byMessage ? STOP_WITHIN_MS : 0);
  return byMessage ? false : interruptTurn(team, runner, { goOn: false });
}

/** Interrupts each turn that should have ended by now. */
export const interruptOverdueTurns: Duty = (team, { now }) => {
  for (const [role, runner] of team.runners) {
    const { turn } = runner;
    if (runner.busySince === null && !runner.delivering) {
      // An agent may go back to work unprompted, as when its background command ends.
      Object.assign(turn, { stopAt: undefined, interrupted: false });
    } else if (turn.stopAt !== undefined && now < turn.stopAt) {
      team.wake(turn.stopAt);
    } else if (turn.stopAt !== undefined && !turn.interrupted && runner.agent.state.state === 'working') {
      turn.stopAt = now + STOP_WITHIN_MS;
      team.inBackground(`interrupt ${role}`, async () => void (await interruptTurn(team, runner, { goOn: false })));
    }
  }
};
