/** An agent and the model that it runs. */
export interface AgentChoice {
  agent: string;
  model?: string;
}

/** How a role differs from the config while it works on a change. Empty means that it does not. */
export interface Placement {
  worktree?: true;
  agent?: string;
}

/** The life of the server and of each role's process. */
export type RoleEvent =
  | { type: 'up'; pid: number; version: string; root?: string }
  | { type: 'down' }
  /** `mark` is the process tag, which is in the environment of the process and of all that it starts. */
  | { type: 'launching'; role: string; mark: string }
  | ({
      type: 'launched';
      role: string;
      pid: number;
      mark: string;
      conversation?: string;
      resumed?: boolean;
      folder?: string;
    } & AgentChoice)
  /** `output` is the end of its screen. */
  | { type: 'exited'; role: string; cause: string; output?: string }
  /** With `conversation`, the role goes back to that earlier one. */
  | { type: 'restarted'; role: string; fresh: boolean; conversation?: string }
  /** A role of a pool had no work, so its agent was ended. */
  | { type: 'stopped'; role: string }
  /** It holds for as long as the config names the agent and model in `configured`. */
  | ({ type: 'switched'; role: string; configured: AgentChoice } & AgentChoice)
  /** For the sake of one change, the role works in its worktree whatever the config says, or with another agent. */
  | ({ type: 'moved'; role: string } & Placement)
  /** A role of a pool runs on another of the pool's hosts, or with no `host` on its usual one again. */
  | { type: 'relocated'; role: string; host?: string }
  /** With `goOn`, the role is told to go on once it can be. */
  | { type: 'interrupted'; role: string; goOn: boolean }
  | { type: 'limited'; role: string }
  /** Its agent's turn ended in an error other than a limit. Like a limit, it lasts until `recovered`. */
  | { type: 'errored'; role: string; why: string }
  | { type: 'recovered'; role: string; goOn: boolean }
  | { type: 'paused'; role: string }
  | { type: 'resumed'; role: string }
  /** `outdated` are the roles that restart once they are at rest. */
  | { type: 'reloaded'; outdated?: string[] };
