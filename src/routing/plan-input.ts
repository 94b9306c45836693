import type { RoleState } from '../agents/profile.ts';
import type { Board } from '../board/entry.ts';
import type { History } from '../board/history.ts';
import type { Records } from '../board/records.ts';
import type { Project } from '../config/project.ts';

/** A pane in which the person typed this recently is theirs. */
export const TYPING_GRACE_MS = 2000;

export type WaitReason =
  | Exclude<RoleState, 'idle'>
  | 'paused'
  | 'draft'
  | 'busy'
  | 'dependency'
  | 'lock'
  | 'approval'
  | 'check'
  | 'budget'
  | 'loop'
  | 'no-role'
  | 'held'
  | 'external'
  | 'next-prompt'
  | 'untrusted'
  | 'down';

/** Why a ticket has not been delivered. */
export interface Waiting {
  reason: WaitReason;
  detail: string;
}

/** A role's pane at one moment. */
export interface RoleView {
  id: string;
  agent: string;
  model: string | null;
  /** It has no pane, and comes for its tickets. */
  collects: boolean;
  state: RoleState;
  /** The evidence for the state. */
  why: string;
  since: number;
  /** When its present process was started. */
  startedAt: number;
  /** The role whose start-up it waits for, so that a trust or login dialog is shown only once. */
  startsAfter: string | null;
  /** The input box holds text that is not ours. */
  draft: boolean;
  /** When the person last typed here. */
  typedAt: number;
  /** A prompt is being typed. */
  delivering: boolean;
  /** The ticket that is being prepared for it, of which the journal knows nothing yet. */
  taking: string | null;
  /** What is being done for that ticket, if it can take long. */
  preparing: string | null;
  /** Until when it gets no prompt, after one that failed, and why. */
  heldOff: { until: number; detail: string } | null;
  /** When it last printed anything. */
  outputAt: number;
  /** When the newest command that it has left running in the background was first seen. */
  backgroundSince: number | null;
  /** When its latest turn began, if the person began it, by typing or with a task. */
  personsTurnAt: number | null;
  /** Its agent can be handed a message in mid-turn, with no key. */
  takesMessages: boolean;
  /** Its turn is to end, and how: by a message that tells it so, or by an interrupt. */
  stopping: 'message' | 'interrupt' | null;
}

/** All that the plan depends on. */
export interface PlanInput {
  project: Project;
  board: Board;
  history: History;
  /** Empty while the server is down. */
  roles: readonly RoleView[];
  now: number;
  /** The role with no pane that is asking for a ticket at this moment. */
  collector?: string;
  /** It takes what one prompt would bring, and not one ticket at a time. */
  collectsBatch?: boolean;
}

/** What the files and the journal say, with no word from the roles. */
export type ProjectState = Pick<PlanInput, 'project' | 'board' | 'history'>;

/** Tickets, journal and panes, folded. */
export interface TeamState extends PlanInput, Records {
  waiting: ReadonlyMap<string, Waiting>;
}
