import { currentTasks } from '../../routing/current-tasks.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import type { Duty, FeatureWork, LiveTeam } from '../../team/live-team.ts';
import type { RoleRunner, Turn } from '../../team/role-runner.ts';
import type { Work } from './events.ts';
import { AccountHistory } from './history.ts';
import { countTokens } from './tokens.ts';

/** A long turn is journaled this often, so that totals move and a killed server loses little. */
const SAMPLE_MS = 30_000;
/** Agents write their records a moment after their screen comes to rest. */
const SETTLE_MS = [0, 500, 3000];

interface Open {
  work: Work;
  cause: Turn;
  /** The start of the working time that has not been journaled. Null in a dialog. */
  from: number | null;
}

/** Follows one role's turns. */
class Meter {
  readonly #team: LiveTeam;
  readonly #runner: RoleRunner;
  #open: Open | null = null;
  /** The turn that is charged with tokens which appear now. */
  #last: Work | undefined;
  #due: number[] = [0];
  #counting: Promise<void> = Promise.resolve();

  constructor(team: LiveTeam, runner: RoleRunner) {
    this.#team = team;
    this.#runner = runner;
    // What its agent used while no server was counting belongs to the turn that was under way.
    this.#last = team.store.getState().history.of(AccountHistory).latest.get(runner.role.id);
  }

  follow(state: TeamState): void {
    const { state: shown, since } = this.#runner.view;
    if (shown === 'unreachable') {
      // Its host will say when the turn ended, and has the records of what it used meanwhile.
      this.#due = [0];
      return;
    }
    const now = Date.now();
    const working = shown === 'working';
    const goesOn = working || shown === 'asking' || shown === 'unknown';
    if (this.#open && (!goesOn || this.#open.cause !== this.#runner.turn)) this.#end(since, now);
    if (working && !this.#open) this.#begin(state, since);
    const open = this.#open;
    if (open && working) open.from ??= since;
    if (open?.from && (!working || now >= open.from + SAMPLE_MS)) {
      this.#journal(open, working ? now : since);
      open.from = working ? now : null;
      this.#due = [0];
    }
    if (this.#due.some((at) => at <= now)) this.#count();
    this.#due = this.#due.filter((at) => at > now);
    this.#team.wake(Math.min(...this.#due, open?.from ? open.from + SAMPLE_MS : Number.POSITIVE_INFINITY));
  }

  async stop(): Promise<void> {
    this.#end(Date.now(), Date.now());
    this.#count();
    await this.#counting;
  }

  #begin(state: TeamState, since: number): void {
    const { role, turn: cause } = this.#runner;
    const conversation = state.history.roles.current.get(role.id)?.id;
    if (!conversation) return;
    // A model takes a while over its first answer, so whatever is on record by now is the last turn's.
    if (this.#due.length > 0) this.#count();
    const ticket = cause.tickets[0] ?? currentTasks(state).get(role.id)?.id;
    const turn = Math.max(since, (this.#last?.turn ?? 0) + 1);
    const work = { role: role.id, agent: role.agent, model: role.model, conversation, turn, ticket };
    this.#open = { work, cause, from: turn };
    this.#last = work;
    this.#due = [];
    this.#team.record({ type: 'worked', ...work });
  }

  #end(since: number, now: number): void {
    if (!this.#open) return;
    this.#journal(this.#open, since > (this.#open.from ?? 0) ? since : now);
    this.#open = null;
    this.#due = SETTLE_MS.map((delay) => now + delay);
  }

  #journal({ work, cause, from }: Open, until: number): void {
    // A turn that the person began with no ticket belongs with the first task that came of it.
    work.ticket ??= cause.firstTask ?? undefined;
    this.#team.record({ type: 'worked', ...work, ms: Math.max(0, until - (from ?? until)) });
  }

  #count(): void {
    const work = this.#last;
    if (work) this.#counting = this.#counting.then(() => countTokens(this.#team, work));
  }
}

/** Journals each role's working time, and the tokens that its agent has on record. */
export function meterRoles(team: LiveTeam): FeatureWork {
  const meters = new Map<RoleRunner, Meter>();
  const follow: Duty = (_, state) => {
    for (const runner of team.runners.values()) {
      const meter = meters.get(runner) ?? new Meter(team, runner);
      meters.set(runner, meter);
      meter.follow(state);
    }
  };
  const stop = async (): Promise<void> => {
    await Promise.all([...meters.values()].map((meter) => meter.stop()));
  };
  return { duties: [follow], stop };
}
