import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isOnDemand, type Project, type Role, requireRole, roleIds } from '../config/project.ts';
import { builtInBehind } from '../config/schema/agents.ts';
import { boxTaken } from '../routing/readiness.ts';
import type { LiveTeam, Reloaded } from '../team/live-team.ts';
import type { RoleRunner } from '../team/role-runner.ts';
import { endProcesses } from '../terminal/processes.ts';
import type { HostLink } from './host-link.ts';
import { HostedAgent } from './hosted-agent.ts';
import { settingsOf } from './launch.ts';
import { Machines } from './machines.ts';
import { Supervisor } from './supervisor.ts';

/** `up` reports the launches that fail within this time, and does not wait for slower ones. */
const LAUNCH_WAIT_MS = 3000;

/** A runner and a supervisor for each role. */
export class Roles {
  readonly runners = new Map<string, RoleRunner>();
  readonly machines: Machines;
  readonly #supervisors = new Map<string, Supervisor>();
  readonly #team: LiveTeam;
  readonly #host: HostLink;
  readonly #prepare: (role: Role) => Promise<void>;

  constructor(team: LiveTeam, host: HostLink, prepare: (role: Role) => Promise<void>) {
    this.#team = team;
    this.#host = host;
    this.machines = new Machines(team, host);
    this.#prepare = prepare;
  }

  /** Takes over the agents that the host has, and starts the others. */
  async start(): Promise<void> {
    const { project, history } = this.#team.store.getState();
    const leftovers = history.roles.leftoversIn(project.root).filter((tag) => !this.#host.tags.includes(tag));
    await Promise.all(leftovers.map((tag) => endProcesses(tag)));
    await this.machines.open(project);
    await Promise.all([this.machines.setRoles(project), this.#addAll(project.roles)]);
  }

  async restart(role: string): Promise<void> {
    const supervisor = this.#supervisors.get(role);
    if (!supervisor) return;
    // A role that is out of reach starts when the link is back, and nobody waits for that.
    const launched = new AbortController();
    void supervisor.start().then(() => launched.abort());
    const { signal } = launched;
    while (!signal.aborted && supervisor.pane.state.state !== 'unreachable')
      await once(supervisor.pane, 'change', { signal }).catch(() => {});
  }

  /** Starts a role that was stopped. */
  startOne(role: string): void {
    const supervisor = this.#supervisors.get(role);
    if (supervisor) void this.#start(supervisor);
  }

  stopOne(role: string): void {
    this.#supervisors.get(role)?.stop();
  }

  /** Takes a role to the host that the project now gives it. The old host ends its agent once it can be reached. */
  async relocate(role: string): Promise<void> {
    const { project } = this.#team.store.getState();
    this.#remove(role);
    await Promise.all([this.machines.setRoles(project), this.#add(requireRole(project, role))]);
  }

  /** Brings the roles into line with the config. */
  async reload(): Promise<Reloaded> {
    const state = this.#team.store.getState();
    const { project } = state;
    await this.machines.open(project);
    const added = project.roles.filter(({ id }) => !this.runners.has(id));
    // An agent cannot go with its role to another machine.
    const moved = project.roles.filter(
      ({ id, host }) => this.runners.has(id) && this.runners.get(id)?.role.host !== host,
    );
    const removed = [...this.runners.keys()].filter((id) => !roleIds(project).includes(id));
    for (const id of [...removed, ...moved.map((role) => role.id)]) this.#remove(id);
    for (const [id, supervisor] of this.#supervisors) {
      // A stopped role reads its settings when it next starts.
      const staysStopped = supervisor.runner.view.state === 'stopped' && isOnDemand(requireRole(project, id));
      supervisor.outdated = !staysStopped && supervisor.settings !== settingsOf(state, id);
    }
    const changed = [...this.#supervisors].flatMap(([id, { outdated }]) => (outdated ? id : []));

    this.#team.record({ type: 'reloaded', ...(changed.length > 0 && { outdated: changed }) });
    const ruled = [...this.#supervisors.values()].map((supervisor) => supervisor.updateRules());
    await Promise.all([...ruled, this.machines.setRoles(project), this.#addAll([...added, ...moved])]);
    return { added: added.map(({ id }) => id), removed, changed: [...changed, ...moved.map(({ id }) => id)] };
  }

  /** Restarts each role whose settings have changed, once that cuts nothing short. */
  restartOutdated(): void {
    for (const [id, { outdated, runner }] of this.#supervisors) {
      if (!outdated) continue;
      const { view } = runner;
      // A role in an error restarts too, since the new settings, such as a model's name, may be the fix.
      const resting = view.state === 'idle' || view.state === 'error';
      const free = view.state === 'exited' || view.state === 'stopped' || (resting && !boxTaken(view, Date.now()));
      if (free) void this.#team.restart(id, { fresh: false });
    }
  }

  /** Lets go of the agents, which go on for the next server. */
  leave(): void {
    for (const id of this.#supervisors.keys()) this.#remove(id);
    this.machines.leave();
  }

  /** Ends the agents. */
  async stop(): Promise<void> {
    for (const id of this.#supervisors.keys()) this.#remove(id);
    await this.machines.stop();
  }

  #remove(role: string): void {
    this.#supervisors.get(role)?.dispose();
    this.#supervisors.delete(role);
    this.runners.delete(role);
  }

  async #addAll(roles: Role[]): Promise<void> {
    await Promise.race([Promise.all(roles.map((role) => this.#add(role))), sleep(LAUNCH_WAIT_MS)]);
  }

  async #add(role: Role): Promise<void> {
    const { panes } = this.machines.of(role.host);
    const supervisor = new Supervisor(this.#team, role, new HostedAgent(panes, role.id), this.#prepare);
    this.runners.set(role.id, supervisor.runner);
    this.#supervisors.set(role.id, supervisor);

    if (panes.outage) await panes.reached;
    // While its host was being reached, the role may have left the team, or the person may have started it.
    if (this.#supervisors.get(role.id) !== supervisor || supervisor.wasStarted || supervisor.adopt()) return;
    if (isOnDemand(supervisor.runner.role)) supervisor.stop();
    else await this.#start(supervisor);
  }

  async #start(supervisor: Supervisor): Promise<void> {
    const { project } = this.#team.store.getState();
    const builtIn = builtInOf(supervisor.runner.role, project);
    const running = [...this.#supervisors.values()].filter(({ pane }) => pane.state.state !== 'stopped');
    const first = builtIn && running.find(({ runner }) => builtInOf(runner.role, project) === builtIn);
    if (first && first !== supervisor && !first.pane.state.startup.over) supervisor.startAfter(first);
    else await supervisor.start();
  }
}

/** The built-in agent behind a role. Its roles on one machine share a login, and one answer about trusting the folder. */
function builtInOf({ agent, host = '' }: Role, { config }: Project): string | undefined {
  const builtIn = builtInBehind(agent, config.agents);
  return builtIn && `${builtIn} ${host}`;
}
