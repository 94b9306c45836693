import type { Delivery } from '../routing/plan.ts';
import { UserError } from '../support/errors.ts';
import { compose, occupy } from './delivery.ts';
import type { LiveTeam, Preparation } from './live-team.ts';
import type { RoleRunner } from './role-runner.ts';

/** A preparation may turn a ticket back once and let it through the next time, as one that starts afresh does. */
const TRIES = 3;

/** What a role with no pane has been given. */
export interface Collection {
  /** The ticket that the turn is for. */
  first: string;
  /** All of them, in reading order. */
  tickets: string[];
  /** What a pane would have been typed. */
  prompt: string;
}

/**
 * Gives a role with no pane the ticket that a pane would be typed now, after the same preparations. With `batch` it is
 * treated as a pane in full: it gets all that one prompt would bring, and its turn lasts until it collects again.
 */
export async function collectNext(
  team: LiveTeam,
  runner: RoleRunner,
  preparations: Preparation[],
  batch: boolean,
): Promise<Collection | null> {
  let taken: Collection | null = null;
  await occupy(team, runner, async () => {
    // What it wrote in the turn that ends here must be seen as part of that turn.
    team.refresh();
    runner.turn.collected = false;
    for (let tries = 0; tries < TRIES && !taken; tries++) {
      const entry = nextFor(team, runner, batch)?.entry;
      if (!entry) return;
      let ready = true;
      for (const prepare of preparations) ready &&= await prepare(team, runner, entry);
      // The preparations took time, in which the person may have paused the role or cancelled the task.
      const still = ready ? nextFor(team, runner, batch) : undefined;
      if (still?.entry.id === entry.id) taken = handOver(team, runner, still, batch);
    }
  });
  return taken;
}

function nextFor(team: LiveTeam, { role }: RoleRunner, collectsBatch: boolean): Delivery | undefined {
  const state = team.refresh();
  const roles = state.roles.map((view) => (view.id === role.id ? { ...view, delivering: false } : view));
  const delivery = team.plan({ ...state, roles, collector: role.id, collectsBatch }).deliveries.get(role.id);
  // A colleague who shares its address may be on the way to this very ticket.
  return roles.some(({ id, delivering }) => delivering && delivery?.candidates.includes(id)) ? undefined : delivery;
}

function handOver(team: LiveTeam, runner: RoleRunner, delivery: Delivery, asPane: boolean): Collection {
  const role = runner.role.id;
  const { started, tickets, batch, prompt } = compose(team.store.getState(), runner, delivery);
  if (!team.recordFirst({ type: 'intent', role, tickets, prompt, batch })) {
    throw new UserError('The journal cannot be written, so nothing is delivered until it can.');
  }
  runner.beginTurn(started, false);
  runner.turn.collected = asPane;
  team.record({ type: 'delivered', role, tickets, receipt: 'verified' });
  return { first: delivery.entry.id, tickets: tickets.map(({ id }) => id), prompt };
}
