import type { KeySettings } from '../config/schema/keys.ts';
import type { Waiting } from '../routing/plan-input.ts';
import type { Notification, Request } from './connection.ts';
import type { Snapshot } from './snapshot.ts';
import type { Status } from './status.ts';

/** Raised whenever a client and a server from either side of a change would misread each other. */
export const PROTOCOL = 4;

export interface Hello {
  protocol: number;
  version: string;
  /** Missing in the first release. */
  installedAt?: number;
  pid: number;
  /** The process id of a server's host. */
  host?: number;
}

// These three never change, so that any client can look at any server, and stop it.
export const hello: Request<undefined, Hello> = { method: 'hello' };
export const status: Request<undefined, Status> = { method: 'status' };
export const down: Request<undefined, void> = { method: 'down' };

export interface CommandCall {
  name: string;
  input: unknown;
  caller: string;
  /** The variables of the shell that it was run from, for a command that `takesEnvironment`. */
  env?: NodeJS.ProcessEnv;
}

/** Runs a row of the command table. */
export const command: Request<CommandCall, unknown> = { method: 'command' };
/** How many things need the person. It reads no file, so other projects' screens can ask often. */
export const inboxSize: Request<undefined, number> = { method: 'inbox-size' };
/** Why each undelivered ticket waits, by id. */
export const waiting: Request<undefined, Record<string, Waiting>> = { method: 'waiting' };

export interface Attached {
  snapshot: Snapshot;
  /** As the project's config has them. */
  keys: KeySettings;
  /** For the palette, so that a client need not load the command table. */
  commands: CommandSummary[];
}

export interface CommandSummary {
  name: string;
  summary: string;
  /** Its arguments and flags in one line. */
  usage: string;
  /** Whether any of them must be given. */
  needsMore: boolean;
}

/** Starts the flow of snapshots. */
export const attach: Request<undefined, Attached> = { method: 'attach' };

/** From now on the server takes no keys and no changes from this client. There is no way back. */
export const readOnly: Request<undefined, void> = { method: 'read-only' };

export const snapshot: Notification<Snapshot> = { method: 'snapshot' };
/** From the host: the team is stopping because it was asked to. */
export const stopping: Notification<undefined> = { method: 'stopping' };
/** From the host, as it ends. */
export const stopUnfinished: Notification<undefined> = { method: 'stop-unfinished' };
export const UNFINISHED_STOP =
  "No last checkpoint could be made, so what you edit now may count as a role's work. `agentteam down` tries again.";
