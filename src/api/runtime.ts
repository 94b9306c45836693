import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../support/errors.ts';
import { isRunning } from '../terminal/processes.ts';

/** The exit code of a host that found the project's lock taken. */
export const LOCK_TAKEN = 3;

/** The host's socket, or the server's. */
export type SocketName = 'host' | 'sock';

/** Socket paths longer than this are silently truncated. */
const LONGEST_SOCKET_PATH = 103;

/** The private folder that holds each server's socket and lock. Unlike XDG_RUNTIME_DIR it outlives a login. */
function runtimeFolder(): string {
  const uid = process.getuid?.();
  const folder = process.env.AGENTTEAM_RUNTIME_DIR || `/tmp/agentteam-${uid}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== uid || (stats.mode & 0o077) !== 0) {
    throw new UserError(`${folder} must be a folder that only you can enter. Fix it, or set AGENTTEAM_RUNTIME_DIR.`);
  }
  return folder;
}

/** The path of one of a project's runtime files, such as `sock` or `lock`. */
export function runtimeFile(root: string, extension: string): string {
  const path = join(runtimeFolder(), fileName(root, extension));
  if (Buffer.byteLength(path) > LONGEST_SOCKET_PATH) {
    throw new UserError(`${path} is too long for a socket. Set AGENTTEAM_RUNTIME_DIR to a shorter folder.`);
  }
  return path;
}

/** Every project that has had a server since this folder was made. */
export function knownRoots(): string[] {
  const folder = runtimeFolder();
  const files = readdirSync(folder).filter((name) => name.endsWith('.root'));
  return files.map((name) => readFileSync(join(folder, name), 'utf8')).sort();
}

/** The host's lock, which holds its process id. It is kept where no temp cleaner deletes it. */
export function hostLockFile(root: string): string {
  return stateFile(root, 'lock');
}

/** The process that last took the project's lock, if it still runs. */
export function hostPid(root: string): number | null {
  try {
    const pid = Number(readFileSync(hostLockFile(root), 'utf8'));
    return pid > 0 && isRunning(pid) ? pid : null;
  } catch {
    return null;
  }
}

/** One of the person's own files about a project, which outlasts a reboot. */
export function stateFile(root: string, extension: string): string {
  const folder = process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state');
  return join(folder, 'agentteam', fileName(root, extension));
}

function fileName(root: string, extension: string): string {
  return `${createHash('sha256').update(root).digest('hex').slice(0, 16)}.${extension}`;
}
