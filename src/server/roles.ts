import { setTimeout as sleep } from 'node:timers/promises';
import { profileFor } from '../agents/registry.ts';
import { type Project, type Role, roleIds } from '../config/project.ts';
import { BUILT_IN_AGENTS } from '../config/schema/agents.ts';
import { boxTaken } from '../routing/readiness.ts';
import type { LiveTeam, Reloaded } from '../team/live-team.ts';
import { RoleRunner } from '../team/role-runner.ts';
import { endProcesses } from '../terminal/processes.ts';
import { settingsOf } from './launch.ts';
import { Supervisor } from './supervisor.ts';

/** `up` reports the launches that fail within this time, and does not wait for slower ones. */
const LAUNCH_WAIT_MS = 3000;

/** A runner and a supervisor for each role. */
export class Roles {
  readonly runners = new Map<string, RoleRunner>();
  readonly #supervisors = new Map<string, Supervisor>();
  readonly #outdated = new Set<string>();
  readonly #team: LiveTeam;

  readonly #prepare: (role: Role) => Promise<void>;

  constructor(team: LiveTeam, prepare: (role: Role) => Promise<void>) {
    this.#prepare = prepare;
    this.#team = team;
  }

  async start(): Promise<void> {
    const { project, history } = this.#team.store.getState();
    await Promise.all(history.roles.leftoversIn(project.root).map((mark) => endProcesses(mark)));
    await this.#hireAll(project.roles);
  }

  async restart(role: string): Promise<void> {
    this.#outdated.delete(role);
    await this.#supervisors.get(role)?.start();
  }

  /** Brings the runners into line with the config. */
  async reload(): Promise<Reloaded> {
    const state = this.#team.store.getState();
    const { project } = state;
    const added = project.roles.filter(({ id }) => !this.runners.has(id));
    const removed = [...this.runners.keys()].filter((id) => !roleIds(project).includes(id));
    const leaving = removed.map((id) => this.#dismiss(id));
    const changed = [...this.#supervisors]
      .filter(([id, it]) => it.settings !== settingsOf(state, id))
      .map(([id]) => id);
    this.#outdated.clear();
    for (const id of changed) this.#outdated.add(id);
    await Promise.all([...leaving, this.#hireAll(added)]);
    return { added: added.map(({ id }) => id), removed, changed };
  }

  /** Restarts each role whose settings have changed, once that cuts nothing short. */
  restartOutdated(): void {
    for (const id of this.#outdated) {
      const view = this.runners.get(id)?.view;
      const free = view?.state === 'exited' || (view?.state === 'idle' && !boxTaken(view, Date.now()));
      if (free) void this.#team.restart(id, { fresh: false });
    }
  }

  async stop(): Promise<void> {
    await Promise.all([...this.runners.keys()].map((id) => this.#dismiss(id)));
  }

  async #dismiss(role: string): Promise<void> {
    const supervisor = this.#supervisors.get(role);
    this.#supervisors.delete(role);
    this.runners.delete(role);
    await supervisor?.stop();
  }

  async #hireAll(roles: Role[]): Promise<void> {
    await Promise.race([Promise.all(roles.map((role) => this.#hire(role))), sleep(LAUNCH_WAIT_MS)]);
  }

  async #hire(configured: Role): Promise<void> {
    const { project, history } = this.#team.store.getState();
    const role = history.roles.effectiveRole(configured);
    const builtIn = builtInOf(role, project);
    const first = builtIn && [...this.runners.values()].find((other) => builtInOf(other.role, project) === builtIn);
    // The supervisor looks up the profile of an agent that was switched to, which the config may have lost since.
    const runner = new RoleRunner(role, profileFor(configured.agent, project.config.agents));
    const supervisor = new Supervisor(this.#team, runner, this.#prepare);
    runner.on('change', () => this.#team.wake()).setMaxListeners(0);
    this.runners.set(role.id, runner);
    this.#supervisors.set(role.id, supervisor);
    if (first && !first.startup.over) supervisor.startAfter(first);
    else await supervisor.start();
  }
}

/** The built-in agent behind a role. Its roles share one login, and one answer about trusting the folder. */
function builtInOf({ agent }: Role, { config }: Project): string | undefined {
  return config.agents[agent]?.extends ?? BUILT_IN_AGENTS.find((name) => name === agent);
}
