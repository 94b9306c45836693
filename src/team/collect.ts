import type { Entry } from '../board/entry.ts';
import { UserError } from '../support/errors.ts';
import { occupy } from './delivery.ts';
import type { LiveTeam, Preparation } from './live-team.ts';
import type { RoleRunner } from './role-runner.ts';

/** A preparation may turn a ticket back once and let it through the next time, as one that starts afresh does. */
const TRIES = 3;

/** Gives a role with no pane the ticket that a pane would be typed now, after the same preparations. */
export async function collectNext(
  team: LiveTeam,
  runner: RoleRunner,
  preparations: Preparation[],
): Promise<Entry | null> {
  let taken: Entry | null = null;
  await occupy(team, runner, async () => {
    for (let tries = 0; tries < TRIES && !taken; tries++) {
      const entry = nextFor(team, runner);
      if (!entry) return;
      let ready = true;
      for (const prepare of preparations) ready &&= await prepare(team, runner, entry);
      // The preparations took time, in which the person may have paused the role or cancelled the task.
      const still = ready ? nextFor(team, runner) : undefined;
      if (still?.id === entry.id) taken = handOver(team, runner, still);
    }
  });
  return taken;
}

function nextFor(team: LiveTeam, { role }: RoleRunner): Entry | undefined {
  const state = team.refresh();
  const roles = state.roles.map((view) => (view.id === role.id ? { ...view, delivering: false } : view));
  const input = { ...state, roles, collector: role.id };
  const pending = team.plan(input).deliveries.get(role.id);
  // A colleague who shares its address may be on the way to this very ticket.
  return roles.some(({ id, delivering }) => delivering && pending?.candidates.includes(id))
    ? undefined
    : pending?.entry;
}

function handOver(team: LiveTeam, runner: RoleRunner, entry: Entry): Entry {
  const role = runner.role.id;
  const tickets = [{ id: entry.id, digest: entry.ticket.digest }];
  if (!team.recordFirst({ type: 'intent', role, tickets, prompt: '' })) {
    throw new UserError('The journal cannot be written, so nothing is delivered until it can.');
  }
  runner.beginTurn([entry.id], false);
  team.record({ type: 'delivered', role, tickets, receipt: 'verified' });
  return entry;
}
