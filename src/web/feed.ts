import { EventEmitter, once } from 'node:events';
import { type Client, callCommand, connect, requireSameProtocol } from '../api/client.ts';
import * as contract from '../api/contract.ts';
import type { Snapshot } from '../api/snapshot.ts';
import { mergeSnapshot } from '../api/snapshot-changes.ts';
import type { Records } from '../board/records.ts';
import { execute } from '../commands/execute.ts';
import { requireCommand } from '../commands/table.ts';
import type { Project } from '../config/project.ts';
import { FEATURES } from '../features/all.ts';
import { HOLDS, loadProject } from '../features/load.ts';
import { JournalSearch } from '../journal/search.ts';
import { plan } from '../routing/plan.ts';
import { messageOf, UserError } from '../support/errors.ts';
import { snapshotOf } from '../team/status.ts';
import { ADMIN } from '../tickets/address.ts';
import { RecordReader } from './record-reader.ts';

const RECONNECT_MS = 2000;
/** Ages and running bars move, and a ticket's text can be edited, with nothing in a snapshot changing. */
const SLOW_TICK_MS = 10_000;
/** Beats are counted and not timed, so that a pause of this process is not blamed on the server. */
const HEARTBEAT = { everyMs: 1000, mostMissed: 4 };
const DOWN = 'The team is not running, so this is what its files say. Start it with agentteam up.';
const STALLED =
  "The team's server does not answer, so this page is out of date. If that lasts, run agentteam doctor on its machine.";

/** The team at one moment. */
export interface PageState {
  project: Project;
  snapshot: Snapshot;
  records: Records;
  /** It lasts from one update to the next, for the timelines that are open. */
  journalSearch: JournalSearch;
  /** Why the server is not heard, if it is not. */
  outage: string | null;
  now: number;
  /**
   * Runs a command that only reads. With a `stamp`, its result is used again for as long as that stays the same, until
   * the person acts or a few seconds have passed.
   */
  read<Result>(command: string, input: object, stamp?: unknown): Promise<Result>;
}

/** Follows a project's server through its restarts. Files are read here, so that a page never holds up routing. */
export class Feed extends EventEmitter<{ change: []; stall: [] }> {
  /** Goes up with every change. */
  version = 0;
  #project: Project;
  #client: Client | null = null;
  #live: Snapshot | null = null;
  #outage = DOWN;
  #missedBeats = 0;
  readonly #reader = new RecordReader();
  readonly #journalSearch = new JournalSearch();
  readonly #results = new Map<string, { stamp: string; result: Promise<unknown> }>();

  constructor(project: Project) {
    super();
    this.setMaxListeners(0);
    this.#project = project;
    setInterval(() => this.forget(), SLOW_TICK_MS).unref();
    setInterval(() => this.#beat(), HEARTBEAT.everyMs).unref();
  }

  /** Set while the server is connected and silent. */
  get trouble(): string | null {
    return this.#missedBeats > HEARTBEAT.mostMissed ? STALLED : null;
  }

  /** Resolves after the first try, and goes on trying. */
  async follow(): Promise<void> {
    let client: Client | null = null;
    try {
      this.#outage = DOWN;
      client = await connect(this.#project.root);
      if (client) await this.#attach(client);
    } catch (error) {
      this.#outage = messageOf(error);
      client?.close();
    }
    void Promise.resolve(client?.closed).then(() => {
      this.#client = null;
      this.#results.clear();
      if (this.#live) this.#show(null);
      setTimeout(() => void this.follow(), RECONNECT_MS);
    });
  }

  look(): PageState {
    try {
      this.#project = loadProject(this.#project.root);
    } catch {
      // The config is being edited. Like the server, we go on with the last good one.
    }
    const project = this.#project;
    const records = this.#reader.read(project);
    const now = Date.now();
    const known = { project, records, now, journalSearch: this.#journalSearch, read: this.#read };
    if (this.#live) return { ...known, snapshot: this.#live, outage: null };
    const input = { ...records, project, roles: [], now };
    const snapshot = snapshotOf({ ...input, waiting: plan(input, HOLDS).waiting }, FEATURES);
    return { ...known, snapshot, outage: this.#outage };
  }

  /** Runs a command as the person: in the server as the TUI does, or here while the team is down. */
  async run<Result>(name: string, input: unknown): Promise<Result> {
    if (this.#client) return callCommand(this.#client, name, input, ADMIN) as Promise<Result>;
    const command = requireCommand(name);
    // `execute` would wait for a server that is starting, and the tap would take effect long after.
    if (command.where === 'server') throw new UserError(this.#outage);
    const call = { caller: ADMIN, cwd: this.#project.root, write: () => {} };
    return execute(command, input, call) as Promise<Result>;
  }

  /** Resolves once the server has answered, or has gone. */
  async ping(): Promise<void> {
    await this.#client?.rpc.sendRequest(contract.hello).catch(() => {});
  }

  async nextChange(mostMs: number): Promise<void> {
    await once(this, 'change', { signal: AbortSignal.timeout(mostMs) }).catch(() => {});
  }

  /** Has every page drawn again, from results that are read anew. */
  forget(): void {
    this.#results.clear();
    this.#changed();
  }

  readonly #read = async <Result>(name: string, input: object, stamp?: unknown): Promise<Result> => {
    const key = JSON.stringify([name, input]);
    const wanted = JSON.stringify(stamp);
    let kept = this.#results.get(key);
    if (!kept || kept.stamp !== wanted) {
      kept = { stamp: wanted, result: this.#unlessStalled(() => this.run(name, input)) };
      if (stamp !== undefined) this.#results.set(key, kept);
    }
    return (await kept.result) as Result;
  };

  #unlessStalled(work: () => Promise<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(new UserError(STALLED));
      if (this.trouble) return giveUp();
      this.once('stall', giveUp);
      void work()
        .then(resolve, reject)
        .finally(() => this.off('stall', giveUp));
    });
  }

  #beat(): void {
    if (++this.#missedBeats === 1) {
      void this.ping().then(() => {
        const wasStalled = this.trouble;
        this.#missedBeats = 0;
        if (wasStalled) this.forget();
      });
    } else if (this.trouble) this.emit('stall');
  }

  async #attach(client: Client): Promise<void> {
    requireSameProtocol(client);
    const early: Snapshot[] = [];
    client.rpc.onNotification(contract.snapshot, (changes) => {
      if (this.#live) this.#show(mergeSnapshot(this.#live, changes));
      else early.push(changes);
    });
    const { snapshot } = await client.rpc.sendRequest(contract.attach);
    this.#client = client;
    this.#results.clear();
    this.#show(early.reduce(mergeSnapshot, snapshot));
  }

  #show(snapshot: Snapshot | null): void {
    this.#live = snapshot;
    this.#changed();
  }

  #changed(): void {
    this.version++;
    this.emit('change');
  }
}
