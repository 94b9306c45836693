import type { RoleSlot } from '../api/host.ts';
import { tiledRoles } from '../api/layout.ts';
import { execute, executeLive } from '../commands/execute.ts';
import { requireCommand } from '../commands/table.ts';
import { hostsOf, type Project } from '../config/project.ts';
import { localCheckouts } from '../features/checks/index.ts';
import { loadHostCommands, loadRemoteMachine } from '../features/hosts/index.ts';
import { UserError } from '../support/errors.ts';
import type { LiveTeam } from '../team/live-team.ts';
import { localPrograms } from '../team/local-programs.ts';
import type { Machine, PaneHost } from '../team/machine.ts';

/** This machine, and each host that has a role. */
export class Machines {
  readonly #team: LiveTeam;
  readonly #local: Machine;
  readonly #hosts = new Map<string, Machine>();

  constructor(team: LiveTeam, panes: PaneHost) {
    this.#team = team;
    this.#local = {
      panes,
      get programs() {
        return localPrograms(team.store.getState().project);
      },
      get checkouts() {
        return localCheckouts(team.store.getState().project, (request) => team.runShell(request));
      },
      leave() {},
      stop: () => panes.setRoles([]),
    };
  }

  of(host: string | undefined): Machine {
    const machine = host === undefined ? this.#local : this.#hosts.get(host);
    if (!machine) throw new UserError(`No role runs on ${host} any more.`);
    return machine;
  }

  /** Begins to connect to each new host. A team that has none never loads the code for them. */
  async open(project: Project): Promise<void> {
    const added = hostsOf(project).filter((name) => !this.#hosts.has(name));
    if (added.length === 0) return;
    const [{ RemoteMachine }] = await Promise.all([loadRemoteMachine(), loadHostCommands()]);
    const team = this.#team;
    for (const name of added.filter((it) => !this.#hosts.has(it))) {
      const machine = new RemoteMachine(team, name, {
        local: this.#local.panes,
        runCommand(call) {
          const command = requireCommand(call.name);
          if (command.where !== 'anywhere') return executeLive(command, call, team);
          return execute(command, call.input, { caller: call.caller, cwd: project.root, write() {} });
        },
      });
      this.#hosts.set(name, machine);
    }
  }

  /** Gives each machine its roles, and stops the hosts that the config has dropped. This one shows the panes of all. */
  async setRoles(project: Project): Promise<void> {
    const { root, roles } = project;
    const tiled = tiledRoles(roles);
    // A shell beside a role on a host opens in the project, and not among that role's files.
    const slots = roles.map(
      ({ id, folder, host }): RoleSlot => ({ id, host, folder: host ? root : folder, tiled: tiled.includes(id) }),
    );
    const onHosts = [...this.#hosts].map(([name, machine]) => {
      if (hostsOf(project).includes(name)) return machine.panes.setRoles(slots.filter(({ host }) => host === name));
      this.#hosts.delete(name);
      return machine.stop();
    });
    await Promise.all([this.#local.panes.setRoles(slots), ...onHosts]);
  }

  leave(): void {
    for (const machine of this.#hosts.values()) machine.leave();
  }

  async stop(): Promise<void> {
    await Promise.all([this.#local, ...this.#hosts.values()].map((machine) => machine.stop()));
  }
}
