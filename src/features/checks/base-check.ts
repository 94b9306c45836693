import { logFault } from '../../support/log.ts';
import type { CheckResult, Claim } from '../../team/live-team.ts';
import type { BaseCheck } from './events.ts';
import { baseKey, CheckHistory } from './history.ts';

/**
 * Adds to a failed command's result that it also fails on the commit from which the work started, if it does, and tells
 * the person. It stays a failure. `commands` ends with that one, as it may need those before it.
 */
export async function compareWithBase(claim: Claim, commands: string[], failed: CheckResult): Promise<CheckResult> {
  const { team, task, role } = claim;
  const state = team.store.getState();
  const commit = team.features.map((feature) => feature.baseOf?.(state, task)).find(Boolean);
  if (!commit) return failed;
  // With no answer about the base, the failure still stands.
  const base = await team.inQueue(`base ${role.host ?? ''}`, () => checkBase(claim, commit, commands)).catch(logFault);
  if (base?.failed !== failed.name) return failed;

  const where = commit.slice(0, 7);
  team.tell({
    key: `base-fails:${commit}:${failed.name}`,
    text: `\`${failed.name}\` fails on ${where} too, before any work on ${task.ticket.seq}. No work passes until that is fixed. See ${base.log}`,
    ticket: task.id,
  });
  const advice = `The check must still pass. Its output on the base, without your work, is in ${base.log}`;
  return { ...failed, detail: `It fails on the base (${where}) as well. ${failed.detail}\n\n${advice}` };
}

/** Each base is checked once, however many tasks fail on top of it. */
async function checkBase({ team, role }: Claim, commit: string, commands: string[]): Promise<BaseCheck> {
  const known = team.store.getState().history.of(CheckHistory).bases.get(baseKey({ commit, commands }));
  if (known) return known;
  const logName = `base-${commit.slice(0, 12)}-${Date.now()}`;
  const order = { commands, env: { ...role.env, AGENTTEAM_ROLE: role.id }, logName };
  const results = await team.machineOf(role.host).checkouts.checkCommit({ name: 'base', commit }, order);
  const failure = results.find(({ passed }) => !passed);
  const result = { commit, commands, failed: failure?.name, log: failure?.log };
  team.record({ type: 'base-checked', ...result });
  return result;
}
