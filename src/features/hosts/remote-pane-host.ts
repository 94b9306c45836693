import { EventEmitter } from 'node:events';
import { Duplex } from 'node:stream';
import * as z from 'zod';
import { Connection, type Notification, type Request } from '../../api/connection.ts';
import * as host from '../../api/host.ts';
import { INITIAL_LAYOUT } from '../../api/layout.ts';
import { savedColours } from '../../api/saved-colours.ts';
import { logFault } from '../../support/log.ts';
import type { Outage, PaneHost } from '../../team/machine.ts';
import * as contract from './contract.ts';
import { hostText, seal, stateReader } from './pane-states.ts';
import { type Sign, signerFor } from './secret.ts';
import type { WorkerLink } from './worker-link.ts';

const LONGEST_MESSAGE = 8 * 1024 * 1024;
/** A new offset moves every time in a pane's state, which would read as news. So it is changed only for a real jump. */
const CLOCK_TOLERANCE_MS = 2000;

/** The answers that the server acts on. */
const ANSWERS: Record<string, z.ZodType> = {
  [host.start.method]: z.object({ missing: hostText.nullable() }),
  [host.submit.method]: z.object({
    outcome: z.enum(['verified', 'unverified', 'withheld', 'ignored', 'refused']),
    misses: z.number().int().nonnegative(),
  }),
  [host.interrupt.method]: z.boolean(),
  [host.look.method]: z.string(),
};

interface Params {
  role: string;
  id?: string;
  tag?: string;
  memo?: unknown;
  offer?: host.Offer | null;
}

/** The pane host of another machine. It is spoken to as the local one is, through the worker's link. */
export class RemotePaneHost extends EventEmitter<{ state: [now: host.PaneState]; outage: [] }> implements PaneHost {
  readonly reached: Promise<void>;
  readonly rpc = {
    sendRequest: (type: Request<Params, unknown>, params: Params) => this.#request(type, params),
    sendNotification: (type: Notification<unknown>, params: unknown) => this.#panes?.sendNotification(type, params),
  } as PaneHost['rpc'];
  readonly #link: WorkerLink;
  readonly #beforePrompt: () => Promise<void>;
  readonly #sign: Sign;
  readonly #states = new Map<string, host.PaneState>();
  #slots: host.RoleSlot[] = [];
  #panes: Connection | null = null;
  #clockOffset = 0;

  /** `beforePrompt` puts there what a prompt points to. */
  constructor(link: WorkerLink, beforePrompt: () => Promise<void>) {
    super();
    this.setMaxListeners(0);
    this.#link = link;
    this.#beforePrompt = beforePrompt;
    this.#sign = signerFor(link.project().root);
    this.reached = link.acrossOutages(async () => {});
    link.on('outage', () => this.emit('outage'));
  }

  get outage(): Outage | null {
    return this.#link.outage;
  }

  stateOf(role: string): host.PaneState | undefined {
    return this.#states.get(role);
  }

  /** While the link is down, they are only noted for when it is back. */
  async setRoles(slots: host.RoleSlot[]): Promise<void> {
    this.#slots = slots.map(({ id }) => ({ id, folder: '', tiled: true }));
    for (const role of this.#states.keys()) if (!this.#isOurs(role)) this.#states.delete(role);
    await this.#panes?.sendRequest(host.setRoles, { roles: this.#slots }).catch(() => {});
  }

  /** Takes up a new link, and learns all that has happened to the panes since the last. */
  async join(worker: Connection): Promise<void> {
    const panes = new Connection(tunnelThrough(worker), LONGEST_MESSAGE);
    void panes.closed.then(() => worker.close());
    await worker.sendRequest(contract.openPanes);
    const early: unknown[] = [];
    panes.onNotification(host.paneStates, (states) => early.push(...states));
    const sentAt = Date.now();
    const joined = await panes.sendRequest(host.join, {
      protocol: host.HOST_PROTOCOL,
      layout: { layout: INITIAL_LAYOUT, shells: {}, colours: savedColours() },
      shell: { command: [], cwd: '', env: {} },
    });
    const offset = Math.round((sentAt + Date.now()) / 2 - z.number().parse(joined.now));
    if (Math.abs(offset - this.#clockOffset) > CLOCK_TOLERANCE_MS) this.#clockOffset = offset;
    const read = stateReader({ sign: this.#sign, clockOffset: this.#clockOffset, tagPrefix: this.#tagPrefix });
    const states = [...joined.panes, ...early].map(read);
    const lost = [...this.#states.values()].filter(({ role }) => !states.some((state) => state.role === role));
    this.#take([...states, ...lost.map(afterRestart)]);
    panes.onNotification(host.paneStates, (more) => {
      try {
        this.#take(more.map(read));
      } catch (error) {
        logFault(error);
        worker.close();
      }
    });
    this.#panes = panes;
    await panes.sendRequest(host.setRoles, { roles: this.#slots });
    for (const { role, state, why } of lost)
      if (state === 'exited' || state === 'stopped') await panes.sendRequest(host.vacate, { role, state, why });
  }

  get #tagPrefix(): string {
    return `${this.#link.name}:`;
  }

  #isOurs(role: string): boolean {
    return this.#slots.some(({ id }) => id === role);
  }

  #take(states: host.PaneState[]): void {
    for (const state of states.filter(({ role }) => this.#isOurs(role))) {
      this.#states.set(state.role, state);
      this.emit('state', state);
    }
  }

  async #request(type: Request<Params, unknown>, params: Params): Promise<unknown> {
    // An agent that is to end must end, however much later.
    if (type.method === host.vacate.method) return this.#link.acrossOutages(() => this.#send(type, params));
    // A reload must not wait for a host that is down.
    if (type.method === host.setRules.method && this.outage)
      return void this.#link.acrossOutages(() => this.#send(type, params)).catch(logFault);
    if (type.method === host.submit.method || params.offer) await this.#beforePrompt();
    return this.#send(type, params);
  }

  async #send(type: Request<Params, unknown>, params: Params): Promise<unknown> {
    const panes = this.#panes;
    if (!panes) throw this.#link.outOfReach();
    try {
      const answer = await panes.sendRequest(type, this.#outgoing(type.method, params));
      return ANSWERS[type.method]?.parse(answer) ?? answer;
    } catch (error) {
      throw panes.stream.destroyed ? this.#link.outOfReach() : error;
    }
  }

  #outgoing(method: string, params: Params): Params {
    const { role, id, tag, memo, offer } = params;
    return {
      ...params,
      tag: tag?.slice(this.#tagPrefix.length),
      memo: memo && seal(this.#sign, id ? [method, role, id] : [method, role], memo),
      offer: offer && { ...offer, memo: seal(this.#sign, [method, role, offer.id], offer.memo) },
    };
  }
}

/** A pane that its host no longer knows, as after a reboot. Its agent has ended as in any crash. */
function afterRestart(state: host.PaneState): host.PaneState {
  const exit = { cause: 'a restart of its host', output: '', midTurn: state.busySince !== null };
  return { ...state, submitting: null, process: state.process && { ...state.process, exit } };
}

function tunnelThrough(worker: Connection): Duplex {
  const stream = new Duplex({
    read() {},
    write(chunk: Buffer, _, done) {
      worker.sendNotification(contract.paneBytes, chunk.toString('latin1'));
      done();
    },
  });
  worker.onNotification(contract.paneBytes, (bytes) => stream.push(Buffer.from(String(bytes), 'latin1')));
  void worker.closed.then(() => stream.destroy());
  return stream;
}
