import { setTimeout as sleep } from 'node:timers/promises';
import { createStore } from 'zustand/vanilla';
import { type Client, callCommand, connectIfRunning } from '../api/client.ts';
import * as contract from '../api/contract.ts';
import type { Snapshot } from '../api/snapshot.ts';
import { mergeSnapshot } from '../api/snapshot-changes.ts';
import type { KeySettings } from '../config/schema/keys.ts';
import { messageOf, UserError } from '../support/errors.ts';
import { oneLine } from '../support/text.ts';
import { ADMIN } from '../tickets/address.ts';

const RETRY_MS = 500;
const RESTARTING = 'The server is restarting. The agents work on, and tickets wait.';

export interface ServerState {
  /** The last that we heard, which stays on screen while the server is away. */
  snapshot: Snapshot;
  /** Why the snapshot is not being kept up to date, if it is not. */
  serverTrouble: string | null;
  commands: contract.CommandSummary[];
}

/** The client's connection to the server. The server may end at any moment, and the link then finds the next one. */
export class ServerLink {
  readonly store = createStore<ServerState>(() => ({}) as ServerState);
  readonly #readOnly: boolean;
  #client: Client;
  #closed = false;

  constructor(client: Client, readOnly: boolean) {
    this.#client = client;
    this.#readOnly = readOnly;
  }

  /** Fills the store, and keeps it up to date until `close`. Returns the project's keys. */
  async open(): Promise<KeySettings> {
    const { keys, snapshot } = await this.#attach();
    void this.#stayConnected(snapshot.status.project);
    return keys;
  }

  async command(name: string, input: unknown): Promise<unknown> {
    const { serverTrouble } = this.store.getState();
    if (serverTrouble) throw new UserError(`Nothing was done. ${serverTrouble}`);
    return callCommand(this.#client, name, input, ADMIN);
  }

  close(): void {
    this.#closed = true;
    this.#client.close();
  }

  async #attach(): Promise<contract.Attached> {
    const { rpc } = this.#client;
    if (this.#readOnly) await rpc.sendRequest(contract.readOnly);
    // A change may arrive in the same packet as the answer, and is then handled before it.
    const early: Snapshot[] = [];
    rpc.onNotification(contract.snapshot, (changes) => void early.push(changes));
    const attached = await rpc.sendRequest(contract.attach);
    rpc.onNotification(contract.snapshot, (changes) =>
      this.store.setState(({ snapshot }) => ({ snapshot: mergeSnapshot(snapshot, changes) })),
    );
    this.store.setState({
      snapshot: early.reduce(mergeSnapshot, attached.snapshot),
      commands: attached.commands,
      serverTrouble: null,
    });
    return attached;
  }

  async #stayConnected(root: string): Promise<void> {
    await this.#client.closed;
    let trouble = RESTARTING;
    while (!this.#closed) {
      this.store.setState({ serverTrouble: trouble });
      const client = await connectIfRunning(root).catch((error) => {
        trouble = oneLine(messageOf(error));
        return null;
      });
      if (!client) {
        await sleep(RETRY_MS, undefined, { ref: false });
        continue;
      }
      trouble = RESTARTING;
      this.#client = client;
      const { protocol, version } = client.server;
      if (this.#closed) client.close();
      else if (protocol === contract.PROTOCOL) await this.#attach().catch(() => client.close());
      else this.store.setState({ serverTrouble: `The server is now agentteam ${version}. Detach, and attach again.` });
      await client.closed;
    }
  }
}
