import { UserError } from '../support/errors.ts';

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
}

/** Refuses before anything is started, so that a script which calls `tui` by mistake leaves nothing behind. */
export function requireTerminal(command: string): void {
  if (hasTerminal()) return;
  throw new UserError(
    `\`agentteam ${command}\` needs a terminal. Over SSH, use \`ssh -t\`. \`agentteam up\` runs a team without one.`,
  );
}
