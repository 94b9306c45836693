import { UserError } from '../../support/errors.ts';

/** Stands for a ticket that a role has written by hand. It is turned into a `reply` or a `send`. */
export const WRITE_FILE = 'write-file';

/** These write only tickets in the role's own name, or call off those. They can wait for a link that is down. */
const WRITING = ['reply', 'send', 'start', 'revise', 'cancel', WRITE_FILE];
const READING = ['tickets', 'changes', 'show', 'batch', 'timeline', 'diff', 'status', 'brief', 'search'];

export function isWriting(command: string): boolean {
  return WRITING.includes(command);
}

/** Refuses what a role on a host may not run. The host checks too, to answer at once, but only our check counts. */
export function requireAllowed(command: string, input: Record<string, unknown>): void {
  if (!isWriting(command) && !READING.includes(command))
    throw new UserError(
      `A role on another machine cannot run \`agentteam ${command}\`. Say what is needed in your reply.`,
    );
  // One would read any folder here, and the others act for the person or never end.
  const key = ['dir', 'fromPr', 'wait', ...(command === 'brief' ? ['role'] : [])].find((it) => input[it]);
  if (key) throw new UserError(`A role on another machine cannot give \`agentteam ${command}\` a ${key}.`);
}
