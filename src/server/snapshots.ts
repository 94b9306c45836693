import type { Socket } from 'node:net';
import type { Connection } from '../api/connection.ts';
import * as contract from '../api/contract.ts';
import type { Snapshot } from '../api/snapshot.ts';
import { changesBetween, FEW_TICKETS } from '../api/snapshot-changes.ts';
import type { LiveTeam } from '../team/live-team.ts';
import { snapshotOf } from '../team/status.ts';

/** After a snapshot, this many times its cost passes before the next, so that a large board cannot hold up routing. */
const REST = 10;
const LONGEST_REST_MS = 500;

/** Returns the team as it is, and from then on sends the client what differs. */
export function serveSnapshots(team: LiveTeam, rpc: Connection, socket: Socket): Snapshot {
  let sent = snapshotOf(team.store.getState(), team.features);
  let cost = 0;
  let timer: NodeJS.Timeout | undefined;
  const send = (): void => {
    timer = undefined;
    // The slow tick brings a client that is behind up to date later.
    if (socket.writableNeedDrain) return;
    const start = performance.now();
    const snapshot = snapshotOf(team.store.getState(), team.features);
    const changes = changesBetween(sent, snapshot);
    if (changes) rpc.sendNotification(contract.snapshot, changes);
    sent = snapshot;
    cost = performance.now() - start;
  };
  const unsubscribe = team.store.subscribe(() => {
    if (sent.tickets.length <= FEW_TICKETS && !timer) send();
    else timer ??= setTimeout(send, Math.min(cost * REST, LONGEST_REST_MS));
  });
  socket.on('close', () => {
    unsubscribe();
    clearTimeout(timer);
  });
  return sent;
}
