import type { Socket } from 'node:net';
import type { Connection } from '../api/connection.ts';
import * as contract from '../api/contract.ts';
import type { Snapshot } from '../api/snapshot.ts';
import { changesBetween } from '../api/snapshot-changes.ts';
import type { LiveTeam } from '../team/live-team.ts';
import { snapshotOf } from '../team/status.ts';

/** After a snapshot, this many times its cost passes before the next, so that a large board cannot hold up routing. */
const REST = 10;
/** One ticket takes many rounds. Drawing each would take the processor from the person's keys. */
const SHORTEST_REST_MS = 150;
const LONGEST_REST_MS = 500;

export interface Snapshots {
  first: Snapshot;
  /** Sends now what was waiting for its turn. */
  flush(): void;
}

/** Gives the team as it is, and from then on sends the client what differs. */
export function serveSnapshots(team: LiveTeam, rpc: Connection, socket: Socket): Snapshots {
  let sent = snapshotOf(team.store.getState(), team.features);
  let nextAt = 0;
  let timer: NodeJS.Timeout | undefined;
  const send = (): void => {
    clearTimeout(timer);
    timer = undefined;
    // The slow tick brings a client that is behind up to date later.
    if (socket.writableNeedDrain) return;
    const start = performance.now();
    const snapshot = snapshotOf(team.store.getState(), team.features);
    const changes = changesBetween(sent, snapshot);
    if (changes) rpc.sendNotification(contract.snapshot, changes);
    sent = snapshot;
    const end = performance.now();
    nextAt = end + Math.min(Math.max((end - start) * REST, SHORTEST_REST_MS), LONGEST_REST_MS);
  };
  const unsubscribe = team.store.subscribe(() => {
    const wait = nextAt - performance.now();
    if (wait > 0) timer ??= setTimeout(send, wait);
    else send();
  });
  socket.on('close', () => {
    unsubscribe();
    clearTimeout(timer);
    timer = undefined;
  });
  return { first: sent, flush: () => timer && send() };
}
