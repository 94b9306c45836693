import { EventEmitter } from 'node:events';
import type { Connection } from '../api/connection.ts';
import { paneEnvironment } from '../api/environment.ts';
import * as contract from '../api/host.ts';
import { savedColours } from '../api/saved-colours.ts';
import type { Project } from '../config/project.ts';
import type { PaneHost } from '../team/machine.ts';
import { loadLayout, saveLayout } from './layout-file.ts';

/** The server's end of the stream to a host. It keeps the last state of each pane, and emits each new one. */
export class HostLink extends EventEmitter<{ state: [now: contract.PaneState]; outage: [] }> implements PaneHost {
  readonly rpc: Connection;
  /** The server ends with this stream. */
  readonly outage = null;
  readonly reached = Promise.resolve();
  readonly #states = new Map<string, contract.PaneState>();
  /** What turns a time of the host's into one of ours. */
  #clockOffset = 0;

  constructor(rpc: Connection) {
    super();
    this.setMaxListeners(0);
    this.rpc = rpc;
  }

  /** Introduces this server, and learns of the agents that are running already. */
  async join(project: Project): Promise<void> {
    const { workspace, root } = project;
    const env = paneEnvironment(project);
    const shell = { command: [process.env.SHELL || '/bin/sh'], cwd: root, env };
    // Notifications that follow the host's answer may be handled before the code after our `await` runs.
    const early: contract.PaneState[] = [];
    this.rpc.onNotification(contract.paneStates, (states) => early.push(...states));

    const layout = loadLayout(workspace);
    const sentAt = Date.now();
    const joined = await this.rpc.sendRequest(contract.join, {
      protocol: contract.HOST_PROTOCOL,
      layout: { ...layout, colours: { ...layout.colours, ...savedColours() } },
      shell,
    });
    this.#clockOffset = clockOffset(sentAt, joined.now, Date.now());
    this.#take([...joined.panes, ...early]);
    this.rpc.onNotification(contract.paneStates, (states) => this.#take(states));
    this.rpc.onNotification(contract.saveLayout, (changed) => saveLayout(workspace, changed));
    saveLayout(workspace, joined.layout);
  }

  stateOf(role: string): contract.PaneState | undefined {
    return this.#states.get(role);
  }

  /** The process tags of the agents that the host has. */
  get tags(): string[] {
    return [...this.#states.values()].flatMap(({ process }) => process?.tag ?? []);
  }

  async setRoles(roles: contract.RoleSlot[]): Promise<void> {
    for (const role of this.#states.keys())
      if (!roles.some(({ id, host }) => id === role && !host)) this.#states.delete(role);
    await this.rpc.sendRequest(contract.setRoles, { roles });
  }

  #take(states: contract.PaneState[]): void {
    for (const theirs of states) {
      const state = shifted(theirs, this.#clockOffset);
      this.#states.set(state.role, state);
      this.emit('state', state);
    }
  }
}

/** The least change that puts the host's time between our question and its answer. On one machine that is none. */
export function clockOffset(sentAt: number, hostTime: number, answeredAt: number): number {
  return Math.min(Math.max(hostTime, sentAt), answeredAt) - hostTime;
}

function shifted(state: contract.PaneState, offset: number): contract.PaneState {
  // Zero means never.
  const at = (time: number): number => time && time + offset;
  const { since, typedAt, enteredAt, outputAt, busySince, workedAt, limitedAt, process } = state;
  return {
    ...state,
    backgroundSince: state.backgroundSince && at(state.backgroundSince),
    since: at(since),
    typedAt: at(typedAt),
    enteredAt: at(enteredAt),
    outputAt: at(outputAt),
    busySince: busySince && at(busySince),
    workedAt: at(workedAt),
    limitedAt: at(limitedAt),
    process: process && { ...process, startedAt: at(process.startedAt) },
  };
}
