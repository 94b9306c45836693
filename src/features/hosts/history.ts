import type { JournalLine } from '../../journal/event.ts';

/** A command that a role on a host has run, and that writes something. */
export interface HostCall {
  role: string;
  call: string;
  stage: 'begun' | 'done' | 'refused';
  /** When it begins: the time of the role's newest ticket. A newer one shows that it got as far as writing. */
  newest?: number;
}

declare module '../../journal/event.ts' {
  interface JournalEvents {
    hosts: { type: 'host-call' } & HostCall;
  }
}

export class HostHistory {
  /** Each role's last call. A worker sends the next only once it has the answer, so no earlier one can come again. */
  readonly lastCalls = new Map<string, HostCall>();

  apply(line: JournalLine): void {
    if (line.type === 'host-call') this.lastCalls.set(line.role, line);
  }
}
