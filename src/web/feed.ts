import { EventEmitter } from 'node:events';
import { type Client, connect, requireSameProtocol } from '../api/client.ts';
import * as contract from '../api/contract.ts';
import type { Snapshot } from '../api/snapshot.ts';
import { mergeSnapshot } from '../api/snapshot-changes.ts';
import type { Records } from '../board/records.ts';
import { type Project, roleIds } from '../config/project.ts';
import { FEATURES } from '../features/all.ts';
import { HOLDS, loadProject, readAllRecords } from '../features/load.ts';
import { plan } from '../routing/plan.ts';
import { messageOf } from '../support/errors.ts';
import { snapshotOf } from '../team/status.ts';

const RECONNECT_MS = 2000;
/** Ages and running bars move, and a ticket's text can be edited, with nothing in a snapshot changing. */
const SLOW_TICK_MS = 10_000;
const DOWN = 'The team is not running, so this is what its files say. Start it with agentteam up.';

/** The team at one moment. */
export interface PageState {
  project: Project;
  snapshot: Snapshot;
  records: Records;
  /** Why the server is not heard, if it is not. */
  outage: string | null;
  now: number;
}

/** Follows a project's server through its restarts. Files are read here, so that a page never holds up routing. */
export class Feed extends EventEmitter<{ change: [] }> {
  readonly root: string;
  #project: Project;
  #live: Snapshot | null = null;
  #outage = DOWN;

  constructor(project: Project) {
    super();
    this.setMaxListeners(0);
    this.root = project.root;
    this.#project = project;
    setInterval(() => this.emit('change'), SLOW_TICK_MS).unref();
  }

  /** Resolves after the first try, and goes on trying. */
  async follow(): Promise<void> {
    let client: Client | null = null;
    try {
      this.#outage = DOWN;
      client = await connect(this.root);
      if (client) await this.#attach(client);
    } catch (error) {
      this.#outage = messageOf(error);
      client?.close();
    }
    void Promise.resolve(client?.closed).then(() => {
      if (this.#live) this.#show(null);
      setTimeout(() => void this.follow(), RECONNECT_MS);
    });
  }

  look(): PageState {
    try {
      this.#project = loadProject(this.root);
    } catch {
      // The config is being edited. Like the server, we go on with the last good one.
    }
    const project = this.#project;
    const records = readAllRecords(project.workspace, roleIds(project));
    const now = Date.now();
    if (this.#live) return { project, records, now, snapshot: this.#live, outage: null };
    const input = { ...records, project, roles: [], now };
    const snapshot = snapshotOf({ ...input, waiting: plan(input, HOLDS).waiting }, FEATURES);
    return { project, records, now, snapshot, outage: this.#outage };
  }

  async #attach(client: Client): Promise<void> {
    requireSameProtocol(client);
    const early: Snapshot[] = [];
    client.rpc.onNotification(contract.snapshot, (changes) => {
      if (this.#live) this.#show(mergeSnapshot(this.#live, changes));
      else early.push(changes);
    });
    const { snapshot } = await client.rpc.sendRequest(contract.attach);
    this.#show(early.reduce(mergeSnapshot, snapshot));
  }

  #show(snapshot: Snapshot | null): void {
    this.#live = snapshot;
    this.emit('change');
  }
}
