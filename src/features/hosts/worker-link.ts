import { EventEmitter, once } from 'node:events';
import type { Socket } from 'node:net';
import { basename, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection, Notification, Request } from '../../api/connection.ts';
import type { Project, Role } from '../../config/project.ts';
import { git } from '../../git/run.ts';
import { messageOf } from '../../support/errors.ts';
import { type Outage, OutOfReach } from '../../team/machine.ts';
import { repositoryOf } from '../../team/repository.ts';
import { connect } from './connect.ts';
import * as contract from './contract.ts';

/** The waits before each try in a row. The last is repeated for as long as it takes. */
const BACK_OFF_MS = [250, 1000, 2000, 4000, 8000, 15_000, 30_000];
/** A link that lasted this long was not failing in a loop. */
const HEALTHY_MS = 5000;
const PING_MS = 3000;
/** A link on which nothing has arrived for this many pings is dead, though neither end may have been told. */
const SILENT_PINGS = 5;

/** The link to one host's worker, which it opens again whenever it is lost. It emits each change of `outage`. */
export class WorkerLink extends EventEmitter<{ outage: [] }> {
  readonly name: string;
  readonly project: () => Project;
  outage: Outage | null;
  readonly #closed = new AbortController();
  #rpc: Connection | null = null;
  #upAt = 0;
  #configured: { project: Project; rpc: Connection; done: Promise<void> } | null = null;

  /** `join` is given each new connection, and the outage lasts until it is done. */
  constructor(name: string, project: () => Project, join: (rpc: Connection) => Promise<void> = async () => {}) {
    super();
    this.setMaxListeners(0);
    this.name = name;
    this.project = project;
    this.outage = { state: 'starting', why: `connecting to ${name}`, since: Date.now() };
    void this.#keepOpen(join);
  }

  /** Throws `OutOfReach` if the link is down, or is lost before the answer. */
  async request<Params, Result>(type: Request<Params, Result>, params: Params): Promise<Result> {
    const rpc = this.#rpc;
    if (!rpc) throw this.outOfReach();
    try {
      await this.#configure(rpc);
      return await rpc.sendRequest(type as Request<unknown, Result>, params);
    } catch (error) {
      throw rpc.stream.destroyed ? this.outOfReach() : error;
    }
  }

  notify<Params>(type: Notification<Params>, params: Params): void {
    this.#rpc?.sendNotification(type as Notification<unknown>, params);
  }

  outOfReach(): OutOfReach {
    return new OutOfReach(this.outage?.why ?? `${this.name} is out of reach: the link was lost`);
  }

  /** Does work that is safe to repeat, again after each lost link, unless one outage lasts for longer than `patience`. */
  async acrossOutages<Result>(work: () => Promise<Result>, patience = Number.POSITIVE_INFINITY): Promise<Result> {
    for (;;) {
      while (this.outage) await this.#nextChange(this.outage, patience);
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof OutOfReach)) throw error;
        // The loss may not have been noted yet.
        await sleep(BACK_OFF_MS[0]);
      }
    }
  }

  close(): void {
    this.#closed.abort();
  }

  async #nextChange({ state, since }: Outage, patience: number): Promise<void> {
    const left = state === 'starting' ? Number.POSITIVE_INFINITY : since + patience - Date.now();
    if (left <= 0) throw this.outOfReach();
    await once(this, 'outage', { signal: Number.isFinite(left) ? AbortSignal.timeout(left) : undefined }).catch(
      () => {},
    );
  }

  async #keepOpen(join: (rpc: Connection) => Promise<void>): Promise<void> {
    const { signal } = this.#closed;
    for (let failures = 0; ; failures++) {
      const cause = await this.#open(join).catch(messageOf);
      if (signal.aborted) return;
      if (!this.outage && Date.now() - this.#upAt > HEALTHY_MS) failures = 0;
      const since = this.outage?.state === 'unreachable' ? this.outage.since : Date.now();
      this.#setOutage({
        state: 'unreachable',
        why: `${this.name} is out of reach: ${cause.replace(/\.$/, '')}`,
        since,
      });
      await sleep(BACK_OFF_MS[Math.min(failures, BACK_OFF_MS.length - 1)], null, { signal }).catch(() => {});
    }
  }

  /** Resolves with the reason for which the link has ended. */
  async #open(join: (rpc: Connection) => Promise<void>): Promise<string> {
    const { rpc, ended } = await connect(this.project(), this.name, 'worker', this.#closed.signal);
    const silence = closeWhenSilent(rpc);
    this.#rpc = rpc;
    try {
      await this.#configure(rpc);
      await join(rpc);
      this.#upAt = Date.now();
      this.#setOutage(null);
      await rpc.closed;
    } catch (error) {
      if (!rpc.stream.destroyed) throw error;
    } finally {
      this.#rpc = null;
      rpc.close();
    }
    if (await silence) return `it has not answered for ${(PING_MS * SILENT_PINGS) / 1000} s`;
    return Promise.race([ended, sleep(200, 'the link was closed')]);
  }

  #setOutage(outage: Outage | null): void {
    this.outage = outage;
    this.emit('outage');
  }

  #configure(rpc: Connection): Promise<void> {
    const project = this.project();
    if (this.#configured?.project !== project || this.#configured.rpc !== rpc) {
      const done = settingsFor(project, this.name).then((settings) => rpc.sendRequest(contract.configure, settings));
      this.#configured = { project, rpc, done };
    }
    return this.#configured.done;
  }
}

export function settingsOfRole({ folder, worktreeFolder, ...settings }: Role): contract.RoleSettings {
  return settings;
}

async function settingsFor(project: Project, host: string): Promise<contract.Settings> {
  const main = await repositoryOf(project);
  const { setup, keep, limits } = project.config;
  return {
    name: basename(main.top),
    prefix: main.prefix,
    workspace: relative(project.root, project.workspace.root),
    objectFormat: await git(main, ['rev-parse', '--show-object-format']),
    config: { setup, keep, limits },
    roles: project.roles.filter((role) => role.host === host).map(settingsOfRole),
  };
}

/**
 * Resolves once the connection has closed, with whether silence was the reason. It counts pings, since a laptop may
 * sleep.
 */
async function closeWhenSilent(rpc: Connection): Promise<boolean> {
  let [read, silent] = [0, 0];
  const timer = setInterval(() => {
    const { bytesRead } = rpc.stream as Socket;
    silent = bytesRead === read ? silent + 1 : 0;
    read = bytesRead;
    if (silent >= SILENT_PINGS) rpc.close();
    else rpc.sendRequest(contract.ping).catch(() => {});
  }, PING_MS);
  await rpc.closed;
  clearInterval(timer);
  return silent >= SILENT_PINGS;
}
