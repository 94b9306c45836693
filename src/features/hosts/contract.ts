// What this machine and a host's worker say to each other. Both always run the same build, so it needs no version.
// Whatever the worker sends is untrusted, and so has the type `unknown` until a schema has passed it.
import type { Notification, Request } from '../../api/connection.ts';
import type { Role } from '../../config/project.ts';
import type { AgentEntry } from '../../config/schema/agents.ts';
import type { Config } from '../../config/schema/config.ts';
import type { CheckOrder } from '../../team/machine.ts';

/** What a link leads to. `stop` ends both processes, and starts neither. */
export type Destination = 'worker' | 'panes' | 'stop';

/** A file crosses in pieces of this size, between which other messages get through. */
export const CHUNK_BYTES = 512 * 1024;

/** A role without its folders, which are the worker's to choose. */
export type RoleSettings = Omit<Role, 'folder' | 'worktreeFolder'>;

/** All that a worker is told of the project. */
export interface Settings {
  /** The name of the repository's top folder, and the project's path from there. */
  name: string;
  prefix: string;
  /** From the project's root. */
  workspace: string;
  objectFormat: string;
  config: Pick<Config, 'setup' | 'keep' | 'limits'>;
  roles: RoleSettings[];
}

export const ping: Request<undefined, void> = { method: 'ping' };
export const configure: Request<Settings, void> = { method: 'configure' };
/** Answers with the versions of what the worker runs on. */
export const describe: Request<undefined, unknown> = { method: 'describe' };

/** Makes this the team's own link: `paneBytes` then flow both ways, to the pane host. */
export const openPanes: Request<undefined, void> = { method: 'open-panes' };
export const paneBytes: Notification<string> = { method: 'pane-bytes' };
/** Ends the pane host, if there is one. */
export const stopPanes: Request<undefined, void> = { method: 'stop-panes' };

/** A role with the profile of its agent, if the config has one. */
export interface Player {
  role: RoleSettings;
  agents: Record<string, AgentEntry>;
}

export const planLaunch: Request<Player & { instructions: string; conversation?: string }, unknown> = {
  method: 'plan-launch',
};
export const usage: Request<Player & { conversation: string }, unknown> = { method: 'usage' };
export const messages: Request<Player & { conversation: string }, unknown> = { method: 'messages' };
export const isInstalled: Request<Player, unknown> = { method: 'is-installed' };

/** Text by path from the workspace. */
export const writeTickets: Request<Record<string, string>, void> = { method: 'write-tickets' };
/** Starts the flow of `roleCall`, and answers once those that were waiting have been made. */
export const openOutbox: Request<undefined, void> = { method: 'open-outbox' };

/** What became of a role's command. With neither field, it had been carried out before. */
export interface CallAnswer {
  output?: unknown;
  refusal?: { message: string; exitCode: number };
}

/** To the server: a role has run `agentteam`. It is sent again until it has been answered. */
export const roleCall: Request<unknown, CallAnswer> = { method: 'role-call' };

/** Adds base64 to a file on its way in, which is named by a UUID. */
export const upload: Request<{ id: string; data: string }, void> = { method: 'upload' };
/** Answers with the next piece of a file on its way out, as base64, and deletes the file after the last. */
export const download: Request<{ id: string; offset: number }, unknown> = { method: 'download' };

/** Answers with the commits that the worker has been sent, and still has with all of their history. */
export const listReceived: Request<undefined, unknown> = { method: 'list-received' };
/** Takes in an uploaded pack, and keeps `commit` under a name. `shallow` is git's file of that name. */
export const receivePack: Request<{ id: string; name: string; commit: string; shallow: string }, void> = {
  method: 'receive-pack',
};
/** Packs what `commit` has beyond those that it was sent and `known`, for a download under this id. */
export const makePack: Request<{ id: string; commit: string; known: string[] }, void> = { method: 'make-pack' };

/** A file that `copy` names. The path is from the repository's top. */
export interface CopiedFile {
  path: string;
  size: number;
  modified: number;
  mode: number;
  /** Where it leads, if it is a link. */
  target?: string;
}

/** Says what `copy` names now. The worker drops its other copies, and answers with the paths that it needs. */
export const listCopies: Request<{ paths: string[]; files: CopiedFile[] }, unknown> = { method: 'list-copies' };
export const placeCopy: Request<{ id: string; file: CopiedFile }, void> = { method: 'place-copy' };

/** Commits what a role has written since the last time, on no branch. Answers with that commit, or the last one. */
export const capture: Request<{ role: string }, unknown> = { method: 'capture' };

export interface Update {
  role: string;
  /** The last capture. If the role has written anything since, nothing is done and the answer is false. */
  captured: string | null;
  /** Its files change as they do from one of these commits to the other. */
  from: string | null;
  to: string;
  /** What its own git is to show as checked out. */
  branch: string | null;
  head: string;
}

export const update: Request<Update, unknown> = { method: 'update' };

export const isSetUp: Request<{ role: string }, unknown> = { method: 'is-set-up' };

export type Work =
  | { kind: 'set-up'; role: string }
  | { kind: 'prepare'; role: string; change: string | null; resuming: boolean }
  | { kind: 'check'; role: string; order: CheckOrder }
  | { kind: 'check-commit'; spare: { name: string; commit: string }; order: CheckOrder };

/** Runs the project's commands. They go on if the link is lost, and asking again with the same id gets their result. */
export const runJob: Request<{ id: string; work: Work }, unknown> = { method: 'run-job' };
/** The result has arrived. */
export const forgetJob: Notification<string> = { method: 'forget-job' };
/** Answers with the text of a file, by its path from the logs. */
export const readLog: Request<string, unknown> = { method: 'read-log' };
