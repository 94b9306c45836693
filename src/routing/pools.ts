import type { Entry } from '../board/entry.ts';
import { stepMarkOf } from '../board/system.ts';
import type { PlanInput, RoleView } from './plan-input.ts';

/** In these states a role will be free without anybody's help. */
const COMES_FREE: RoleView['state'][] = ['idle', 'working', 'starting', 'stopped'];
/** Any other state may be a screen in mid-redraw, or a dialog that is answered at once. */
const PASSING_MS = 30_000;

/** The role of a pool that did this step in an earlier round, and so has the conversation about it. */
export function builderOfRework(
  task: Entry,
  candidates: string[],
  { project, roles, history, now }: PlanInput,
): string | undefined {
  const mark = stepMarkOf(task);
  if (!mark || mark.round === 1 || candidates.length < 2) return undefined;
  const id = task.parent?.children.findLast((other) => other.holder && stepMarkOf(other)?.step === mark.step)?.holder;
  if (!id || !candidates.includes(id) || !project.roles.some((role) => role.id === id && role.pool)) return undefined;
  const view = roles.find((role) => role.id === id);
  const comesFree =
    view && (COMES_FREE.includes(view.state) || (view.state !== 'exited' && now - view.since < PASSING_MS));
  return comesFree && !history.roles.paused.has(id) ? id : undefined;
}

/** Works out, for one plan, which stopped roles to start: one for each ticket that would otherwise wait. */
export class Demand {
  readonly starts: string[];
  readonly missed = new Set<string>();
  readonly #views: readonly RoleView[];
  /** The roles that are stopped or starting, and that no work is waiting for yet. */
  #spare: RoleView[];

  constructor({ roles, history }: PlanInput, tasksInHand: ReadonlyMap<string, Entry>) {
    const available = roles.filter(({ id }) => !history.roles.paused.has(id));
    this.#views = roles;
    // A role that was at work when the team went down.
    this.starts = available.filter(({ id, state }) => state === 'stopped' && tasksInHand.has(id)).map(({ id }) => id);
    this.#spare = available.filter(
      ({ id, state, taking }) => (state === 'stopped' || state === 'starting') && !taking && !tasksInHand.has(id),
    );
  }

  /** For a ticket that none of its candidates can take now: the one that will once it has started, if there is one. */
  waitFor(entry: Entry, candidates: string[]): string | undefined {
    const spare = this.#spare.filter(({ id }) => candidates.includes(id));
    const peers = this.#views.filter(({ id }) => candidates.includes(id));
    if (spare.length === 0) {
      if (entry.kind === 'task') for (const { id, state } of peers) if (state === 'unreachable') this.missed.add(id);
      return undefined;
    }
    // A note or a reply is soon read by a role that runs already.
    if (entry.kind !== 'task' && peers.some(({ state }) => state !== 'stopped' && state !== 'exited')) return undefined;
    // One more of the same agent would only meet the same usage limit.
    const isLimited = (agent: string): boolean =>
      peers.some((peer) => peer.state === 'limited' && peer.agent === agent);
    const role = spare.find(({ state }) => state === 'starting') ?? spare.find(({ agent }) => !isLimited(agent));
    if (role?.state === 'stopped') this.starts.push(role.id);
    this.#spare = this.#spare.filter((other) => other !== role);
    return role?.id;
  }
}
