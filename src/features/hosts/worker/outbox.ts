import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  watch,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import type { Connection } from '../../../api/connection.ts';
import type { Project } from '../../../config/project.ts';
import { createWhole } from '../../../support/files.ts';
import { logFault } from '../../../support/log.ts';
import { Queues } from '../../../support/queues.ts';
import { readText } from '../../../support/text.ts';
import { sameAddress } from '../../../tickets/address.ts';
import { MAX_TICKET_BYTES } from '../../../tickets/file.ts';
import { parseName } from '../../../tickets/name.ts';
import { ticketFiles } from '../../../tickets/walk.ts';
import { WRITE_FILE } from '../allowed-commands.ts';
import { roleCall } from '../contract.ts';
import { ANSWER, CALL, CONNECTED_FILE, leaveCall } from './outbox-client.ts';

/** Events are only hints. */
const SCAN_MS = 1000;

/** Passes on the roles' calls, one at a time, for as long as the link lasts. Resolves once the waiting ones are through. */
export function serveOutbox(rpc: Connection, project: () => Project, isCurrent: () => boolean): Promise<void> {
  const outbox = outboxOf(project());
  const queues = new Queues();
  const drain = (): Promise<void> =>
    queues.run('', 1, () => {
      takeHandWritten(project());
      return passOnAll(rpc, outbox);
    });
  const look = (): void => void drain().catch((error) => rpc.stream.destroyed || logFault(error));
  markConnected(outbox);
  const watcher = watch(outbox, (_, name) => name?.endsWith(CALL) && look()).on('error', logFault);
  const timer = setInterval(() => {
    markConnected(outbox);
    look();
  }, SCAN_MS);
  void rpc.closed.then(() => {
    clearInterval(timer);
    watcher.close();
    if (isCurrent()) rmSync(join(outbox, CONNECTED_FILE), { force: true });
  });
  return drain();
}

export function outboxOf({ workspace }: Project): string {
  return join(workspace.logs, 'outbox');
}

/** Turns into a call each ticket that a role has written as a file. Our own copies are read-only. */
function takeHandWritten(project: Project): void {
  for (const file of ticketFiles(project.workspace, () => true)) {
    const [path, fileName] = [join(project.workspace.root, file), basename(file)];
    const name = parseName(fileName);
    const role = name && 'parts' in name && project.roles.find(({ id }) => sameAddress(id, name.parts.before));
    const stats = role && statSync(path, { throwIfNoEntry: false });
    if (!role || !stats || !(stats.mode & 0o200) || stats.size > MAX_TICKET_BYTES) continue;
    // It may still be being written.
    if (Math.abs(Date.now() - stats.mtimeMs) < SCAN_MS) continue;
    const input = { fileName, text: readText(path) };
    createWhole(leaveCall(outboxOf(project), { role: role.id, name: WRITE_FILE, input }) + ANSWER, '');
    chmodSync(path, 0o444);
  }
}

function markConnected(outbox: string): void {
  mkdirSync(outbox, { recursive: true });
  if (!existsSync(join(outbox, CONNECTED_FILE))) writeFileSync(join(outbox, CONNECTED_FILE), '');
}

async function passOnAll(rpc: Connection, outbox: string): Promise<void> {
  for (const file of readdirSync(outbox)
    .filter((name) => name.endsWith(CALL))
    .sort()) {
    const id = basename(file, CALL);
    const base = join(outbox, id);
    const call = readCall(base + CALL);
    if (!call) continue;
    const answer = await rpc.sendRequest(roleCall, { ...call, id, late: existsSync(base + ANSWER) });
    const isAwaited = createWhole(base + ANSWER, JSON.stringify(answer));
    rmSync(base + CALL, { force: true });
    if (!isAwaited) rmSync(base + ANSWER, { force: true });
  }
}

/** Null if its caller has taken it back, or if it is no call. */
function readCall(file: string): object | null {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    rmSync(file, { force: true });
    return null;
  }
}
