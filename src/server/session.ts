import type { Socket } from 'node:net';
import { Connection } from '../api/connection.ts';
import * as contract from '../api/contract.ts';
import { ReadOnlyGuard } from '../api/read-only-guard.ts';
import { executeLive } from '../commands/execute.ts';
import { commandSummaries } from '../commands/summaries.ts';
import { requireCommand } from '../commands/table.ts';
import { installedAt, version } from '../support/install.ts';
import type { LiveTeam } from '../team/live-team.ts';
import { statusOf } from '../team/status.ts';
import { type Snapshots, serveSnapshots } from './snapshots.ts';

/** Answers one client for as long as it is connected. */
export function openSession(team: LiveTeam, socket: Socket, stop: () => void): void {
  const rpc = new Connection(socket);
  const guard = new ReadOnlyGuard(rpc);
  const self = { protocol: contract.PROTOCOL, version, installedAt, pid: process.pid, host: process.ppid };
  let snapshots: Snapshots | undefined;
  rpc.onRequest(contract.hello, () => self);
  rpc.onRequest(contract.status, () => statusOf(team.refresh(), team.features));
  rpc.onRequest(contract.inboxSize, () => statusOf(team.store.getState(), team.features).inbox.length);
  rpc.onRequest(contract.down, () => guard.change(stop));
  rpc.onRequest(contract.waiting, () => Object.fromEntries(team.refresh().waiting));
  rpc.onRequest(contract.command, (call) => {
    const command = requireCommand(call.name);
    // A client may act on the answer, so the snapshot that waits for its turn goes out first.
    const run = (): Promise<unknown> => executeLive(command, call, team).finally(() => snapshots?.flush());
    return command.readOnly ? run() : guard.change(run);
  });
  rpc.onRequest(contract.attach, () => {
    snapshots = serveSnapshots(team, rpc, socket);
    return { snapshot: snapshots.first, keys: team.store.getState().project.config.keys, commands: commandSummaries() };
  });
}
