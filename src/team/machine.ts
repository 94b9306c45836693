// A role runs on this machine or on a host. The server and the features reach either only through these interfaces.
import type { EventEmitter } from 'node:events';
import type { Message, Usage } from '../agents/profile.ts';
import type { Connection } from '../api/connection.ts';
import type { Launch, PaneState, RoleSlot } from '../api/host.ts';
import type { Role } from '../config/project.ts';
import { UserError } from '../support/errors.ts';

/** The link to a host is down. It is no fault: what was being done is done again once the link is back. */
export class OutOfReach extends UserError {}

/** What a role shows in place of its own state, while that is not known. */
export interface Outage {
  state: 'starting' | 'unreachable';
  why: string;
  since: number;
}

/** The server's end of a process that holds panes. It emits each pane's new state, and each change of `outage`. */
export interface PaneHost extends EventEmitter<{ state: [now: PaneState]; outage: [] }> {
  readonly rpc: Pick<Connection, 'sendRequest' | 'sendNotification'>;
  readonly outage: Outage | null;
  /** Resolves once we know which agents it has. */
  readonly reached: Promise<void>;
  stateOf(role: string): PaneState | undefined;
  setRoles(roles: RoleSlot[]): Promise<void>;
}

interface LaunchOrder {
  role: Role;
  instructions: string;
  /** The conversation to go on with, if its agent still has it. */
  conversation?: string;
  /** Variables of the person's shell. They never leave this machine. */
  added?: NodeJS.ProcessEnv;
}

export interface LaunchPlan {
  launch: Omit<Launch, 'memo' | 'rules'>;
  conversation: string;
  resumed: boolean;
}

/** The agent programs that a machine has, with their own settings and records there. */
export interface Programs {
  planLaunch(order: LaunchOrder): Promise<LaunchPlan>;
  /** Null means unknown. */
  usage(role: Role, conversation: string, added?: NodeJS.ProcessEnv): Promise<Usage | null>;
  /** What was said in a conversation, if its agent's records tell. */
  messages(role: Role, conversation: string, added?: NodeJS.ProcessEnv): Promise<Message[]>;
  isInstalled(role: Role): Promise<boolean>;
}

/** One thing that was checked when a role said that it was done. */
export interface CheckResult {
  /** The command, or the name of the rule. */
  name: string;
  passed: boolean;
  /** What is wrong, in Markdown, for the role that must repair it. */
  detail?: string;
  /** The file with all of a command's output, from the project's root. */
  log?: string;
}

export interface CheckOrder {
  commands: string[];
  env: Record<string, string>;
  /** Each command's output goes to `checks/NAME-N.log` among the logs. */
  logName: string;
}

/**
 * Where the project's own commands run. Branches are always made here, in a worktree for each role. On a host the role
 * has a second one, in which it works, and that is given the files of the first before anything runs in it.
 */
export interface Checkouts {
  /** Brings what a role has written into its worktree here. Never call it under the git lock. */
  fetch(role: Role): Promise<void>;
  /** Whether `copy` and `setup` have run with the config as it is now, with an older one, or not at all. */
  isSetUp(role: Role): Promise<'yes' | 'outdated' | 'never'>;
  setUp(role: Role): Promise<void>;
  /** Readies a role's worktree for work on a change. `resuming` keeps what it has installed. */
  prepare(role: Role, change: string | null, options: { resuming: boolean }): Promise<void>;
  /** Runs a check on a role's files, up to the first command that fails. */
  check(role: Role, order: CheckOrder): Promise<CheckResult[]>;
  /** The same on exactly one commit, in a spare worktree. Each name has one user at a time. */
  checkCommit(spare: { name: string; commit: string }, order: CheckOrder): Promise<CheckResult[]>;
}

export interface Machine {
  readonly panes: PaneHost;
  readonly programs: Programs;
  readonly checkouts: Checkouts;
  /** Lets go of it, and leaves its agents to the next server. */
  leave(): void;
  /** Ends all of our processes there. */
  stop(): Promise<void>;
}
