import type { StoreApi } from 'zustand/vanilla';
import type { Attention, Status } from '../api/status.ts';
import type { Entry } from '../board/entry.ts';
import type { BoardPart } from '../board/history.ts';
import type { Project, ProjectPart, Role } from '../config/project.ts';
import type { Rules } from '../config/schema/rules.ts';
import type { JournalEvent } from '../journal/event.ts';
import type { Notice } from '../journal/events/notices.ts';
import type { Hold } from '../routing/holds.ts';
import type { Plan } from '../routing/plan.ts';
import type { PlanInput, ProjectState, TeamState } from '../routing/plan-input.ts';
import type { Collection } from './collect.ts';
import type { Command } from './command.ts';
import type { CheckResult, Machine } from './machine.ts';
import type { SystemTicket } from './notes.ts';
import type { RoleRunner } from './role-runner.ts';
import type { ShellRequest, ShellResult } from './shell.ts';

/** The roles that a reload touched. */
export type Reloaded = Record<'added' | 'removed' | 'changed', string[]>;

/** A running team, as commands and duties see it. */
export interface LiveTeam {
  readonly features: readonly Feature[];
  readonly store: StoreApi<TeamState>;
  readonly runners: ReadonlyMap<string, RoleRunner>;
  /** The machine of a role's `host`, or with undefined this one. */
  machineOf(host: string | undefined): Machine;
  /** Folds events into the history at once, journals them as soon as the disk allows, and plans again soon. */
  record(...events: JournalEvent[]): void;
  /** The same for an event that must be on disk before we act. False means that it is not, and does not count. */
  recordFirst(event: JournalEvent): boolean;
  /** Tells the person, once for each key. */
  tell(notice: Notice): void;
  /** Reads the folder and plans again, now. */
  refresh(): TeamState;
  /**
   * Ends a role's agent and starts it again: in a new conversation if `fresh`, in an earlier one if that is named, and
   * otherwise in its present one. Resolves at the launch.
   */
  restart(role: string, options: { fresh: boolean; conversation?: string }): Promise<void>;
  /** Ends the agent of a pool's role, until the plan has work for it. */
  stopRole(role: string): void;
  /** Puts a pool's role, stopped, on another of the pool's hosts, or with undefined on its usual one. */
  relocate(role: string, host: string | undefined): void;
  /** Hands a role with no pane its next ticket, if there is one that it may have. */
  collect(runner: RoleRunner, options: { batch: boolean }): Promise<Collection | null>;
  /** Goes on with a config that has been read anew. */
  reload(project: Project): Promise<Reloaded>;
  /** Who would get what next, with every feature's holds. */
  plan(input: PlanInput): Plan;
  /** Starts slow work, unless work with this key is under way. After a failure the key rests for a few seconds. */
  inBackground(key: string, work: () => Promise<void>): void;
  /** Does the team's git work one piece at a time, so that checkpoints and commits are in the journal's order. */
  withGitLock<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Does slow work after all that came before it in the queue of this name. */
  inQueue<Result>(name: string, work: () => Promise<Result>): Promise<Result>;
  /** Writes one of the server's own tickets, unless one with this key exists. */
  postOnce(key: string, compose: () => SystemTicket): void;
  /** Runs a command from the config, and ends all that it started. If the server stops first, it never returns. */
  runShell(request: ShellRequest): Promise<ShellResult>;
  /** Plans again at this time, or soon. */
  wake(at?: number): void;
}

export type { CheckResult };

/** A role's claim that a task is done. */
export interface Claim {
  team: LiveTeam;
  project: Project;
  task: Entry;
  /** The reply that says so, or the task itself if it was only marked done. */
  reply: Entry;
  role: Role;
  rules: Rules;
  /** Which of the task's checks this is, from 1. */
  round: number;
  /** For a verifier that `lands`: the files that passed. Absent with no `check` command, or outside git. */
  checked?: CheckedTree;
}

/** The files that a check's result is about. */
export interface CheckedTree {
  /** The git tree of the role's checkout as the check began. */
  tree: string;
  /** The files that the check itself changes each time it runs, as paths from the top of the checkout. */
  rewrites: string[];
}

/** No result yet: the files have changed, for the reason given, and all of the checks must run again. */
export interface CheckAgain {
  again: string;
}

/** Something that must hold before a claim counts. After a restart it may be asked about the same claim again. */
export interface Verifier {
  applies(rules: Rules, project: Project, task: Entry): boolean;
  /** It says whether the others may run at all. */
  first?: boolean;
  /** It puts the work on a branch, so it runs last, and only if the files are still the ones that passed. */
  lands?: boolean;
  verify(claim: Claim): Promise<CheckResult[] | CheckAgain>;
}

/** Work that the server does on every round, before it plans. It must be safe to repeat. */
export type Duty = (team: LiveTeam, state: TeamState) => void;

/** Work that must be done just before a ticket is typed. False means that the role is no longer ready for it. */
export type Preparation = (team: LiveTeam, runner: RoleRunner, entry: Entry) => Promise<boolean>;

/** Work that must be done before a role's agent starts. If it throws, the role stays down and shows the error. */
type LaunchStep = (team: LiveTeam, role: Role) => Promise<void>;

/** What a feature does in one running server. Its state lives in these functions, and ends with `stop`. */
export interface FeatureWork {
  duties?: Duty[];
  preparations?: Preparation[];
  launchSteps?: LaunchStep[];
  stop?(): Promise<void>;
}

/** All that a feature adds to the product. Each folder in `features/` opens with one of these. */
export interface Feature extends ProjectPart, BoardPart {
  /** Reasons to keep a ticket back. */
  holds?: Hold[];
  /** What must be true before a role's claim that a task is done counts. */
  verifiers?: Verifier[];
  /** Whether it has more to do about a ticket whose thread is finished. The board then goes on listing that thread. */
  keeps?(entry: Entry, state: TeamState): boolean;
  /** Finished tickets without which some work would be out of the person's reach. They can be restored if deleted. */
  needs?(state: TeamState): Entry[];
  /** Its fields of `status --json`. `soFar` has those of the features before it. */
  status?(state: TeamState, soFar: Status): Partial<Status>;
  /** What it needs from the person. */
  attention?(state: TeamState): Attention[];
  /** Markdown for whoever takes over a task that a role has begun. */
  handover?(state: ProjectState, task: Entry): Promise<string>;
  /** The commit from which the work that a task belongs to started. */
  baseOf?(state: ProjectState, task: Entry): string | undefined;
  /** What is still to be journaled once the agents have ended. It may be asked again, and outside the server. */
  afterStop?(state: ProjectState): Promise<JournalEvent[]>;
  /** By the heading under which help lists them. */
  commands?: Record<string, Command[]>;
  start?(team: LiveTeam): FeatureWork;
}
