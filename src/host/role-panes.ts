import { EventEmitter } from 'node:events';
import type { PaneState, RoleSlot } from '../api/host.ts';
import { UserError } from '../support/errors.ts';
import type { Pane } from '../terminal/pane.ts';
import type { RemotePanes } from './remote-panes.ts';
import { RolePane } from './role-pane.ts';

/** Times that move with every key or frame are reported this often, for all panes together. */
const ACTIVITY_MS = 500;

interface RolePanesEvents {
  states: [PaneState[]];
  /** Roles have come or gone. */
  slots: [];
}

/** Every role's pane. */
export class RolePanes extends EventEmitter<RolePanesEvents> {
  slots: RoleSlot[] = [];
  readonly #panes = new Map<string, RolePane>();
  readonly #hosts = new Map<string, RemotePanes>();
  readonly #unreported = new Set<RolePane>();
  readonly #closing = new Set<Promise<void>>();
  #timer: NodeJS.Timeout | undefined;

  get states(): PaneState[] {
    return [...this.#panes.values()].map(({ state }) => state);
  }

  get(role: string): RolePane | undefined {
    return this.#panes.get(role);
  }

  /** What is shown for a role, on whichever machine it runs. */
  paneOf(role: string): Pane | undefined {
    return this.#panes.get(role)?.pane ?? this.onHost(this.slots.find(({ id }) => id === role)?.host)?.get(role);
  }

  onHost(name: string | undefined): RemotePanes | undefined {
    return name === undefined ? undefined : this.#hosts.get(name);
  }

  require(role: string): RolePane {
    const pane = this.#panes.get(role);
    if (!pane) throw new UserError(`${role} has left the team.`);
    return pane;
  }

  /** Opens and closes panes to match. Resolves when every agent that has left has ended. */
  async set(slots: RoleSlot[]): Promise<void> {
    this.slots = slots;
    const here = slots.filter(({ host }) => !host);
    for (const [role, pane] of this.#panes) if (!here.some(({ id }) => id === role)) this.#close(pane);
    for (const { id } of here) if (!this.#panes.has(id)) this.#open(id);
    if (here.length < slots.length || this.#hosts.size > 0) await this.#setRemote();
    this.emit('slots');
    await Promise.all(this.#closing);
  }

  /** Reports this pane now, with any others that are due. */
  report(pane?: RolePane): void {
    if (pane) this.#unreported.add(pane);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const states = [...this.#unreported].map(({ state }) => state);
    this.#unreported.clear();
    this.emit('states', states);
  }

  /** A team that has no other machine never loads the code for them. */
  async #setRemote(): Promise<void> {
    const { RemotePanes } = await import('./remote-panes.ts').catch(() => {
      throw new UserError(
        'agentteam was upgraded since this team started. For a first host, run `agentteam down` and `up`.',
      );
    });
    for (const { host } of this.slots) if (host && !this.#hosts.has(host)) this.#hosts.set(host, new RemotePanes(host));
    for (const [name, panes] of this.#hosts)
      panes.setRoles(this.slots.flatMap(({ id, host }) => (host === name ? id : [])));
  }

  #open(role: string): void {
    const pane = new RolePane(role);
    pane.on('change', () => this.report(pane));
    pane.on('activity', () => {
      this.#unreported.add(pane);
      this.#timer ??= setTimeout(() => this.report(), ACTIVITY_MS);
    });
    this.#panes.set(role, pane);
  }

  #close(pane: RolePane): void {
    this.#panes.delete(pane.role);
    this.#unreported.delete(pane);
    const closing = pane
      .removeAllListeners()
      .close()
      .finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }
}
