import type { RoleState } from '../agents/profile.ts';
import type { Notice } from '../journal/events/notices.ts';

export interface RoleStatus {
  id: string;
  /** The name that the config gives it, for display. */
  name: string | null;
  agent: string;
  model: string | null;
  /** The other machine on which it runs. */
  host?: string;
  state: RoleState;
  /** The evidence for the state. */
  why: string;
  /** When its usage limit ends, if it is at one and its agent says so. */
  resetsAt?: number;
  paused: boolean;
  /** The id of the task in hand. */
  ticket: string | null;
}

/** Something that needs the person. */
export interface Attention extends Notice {
  kind: 'role' | 'ticket' | 'approval' | 'thread' | 'notice';
  since: number;
}

/**
 * A team as `status --json` prints it. Fields may be added, and are never removed or changed. A feature adds its own
 * to this interface, in its `index.ts`.
 */
export interface Status {
  pid: number;
  version: string;
  project: string;
  roles: RoleStatus[];
  attention: Attention[];
}

/** Whether an item of the inbox is about a role's own state, which its pane shows. */
export function isAtPane({ kind }: { kind: string }): boolean {
  return kind === 'dialog' || kind === 'exited' || kind === 'unreachable';
}
