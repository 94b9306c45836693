import { mergeBase } from '../../git/commits.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { type Checkout, itemFiles, keepWork, named } from './checkout.ts';
import type { ItemWork } from './events.ts';
import type { Attempt } from './history.ts';
import { sharedWork } from './shared-work.ts';
import { collectBranches } from './worktrees.ts';

interface Gathered extends ItemWork {
  /** Whether edits to the list are the person's, and not an agent's. */
  personsList: boolean;
}

/** Works out what an item changed. It touches no file of the person's checkout. */
export async function gather(team: LiveTeam, checkout: Checkout, attempt: Attempt, tasks: string[]): Promise<Gathered> {
  const { repository } = checkout;
  const state = team.store.getState();
  const passed = attempt.verdict?.outcome === 'passed';
  if (state.project.config.isolation === 'shared') {
    const { committed, persons, ...work } = await sharedWork(state, checkout, attempt, tasks);
    if (!passed) tellOfCommitted(team, checkout, attempt, committed);
    return { ...work, personsList: persons.has(checkout.list) };
  }
  // Agents in worktrees have their own copy of the list.
  const tip = await collectBranches(team, checkout, tasks, passed);
  if (!tip) return { personsList: true };
  const base = await mergeBase(repository, tip, checkout.head);
  const files = await itemFiles(checkout, { from: base, to: tip });
  return { work: await keepWork(repository, attempt, base, files), personsList: true };
}

/** Says in which files some of a failed item stays, because the person has committed it. */
export function tellOfCommitted(team: LiveTeam, checkout: Checkout, attempt: Attempt, paths: string[]): void {
  if (paths.length === 0) return;
  const text = `Item ${attempt.id} did not pass. Commits that no role is known to have made are left as they are, with what they hold of ${named(checkout, paths)}.`;
  team.tell({ key: `commits:${attempt.mark}`, text, ticket: attempt.verdict?.ticket });
}
