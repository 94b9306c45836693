// On a host, `agentteam` hands a role's command to the worker through files. An agent's sandbox may forbid a socket,
// and a file also waits for a link that is down.
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError, UserError } from '../../../support/errors.ts';
import { createWhole } from '../../../support/files.ts';
import { until } from '../../../support/polling.ts';
import { isWriting, requireAllowed } from '../allowed-commands.ts';
import type { CallAnswer } from '../contract.ts';

/** A file that is in the outbox while the worker has a link to the team. */
export const CONNECTED_FILE = 'connected';
export const CALL = '.call';
/** The worker creates it with the answer, or the caller empty when it stops waiting. Only one of them can. */
export const ANSWER = '.answer';

const PATIENCE_MS = 30_000;

/** The command has no result to print, and has not failed. */
class Accepted extends UserError {
  override readonly exitCode: number = 0;
}

/** Returns the call's path less its extension. Calls are made in the order of their names, which no clock decides. */
export function leaveCall(outbox: string, call: { role: string; name: string; input: object }): string {
  const waiting = existsSync(outbox) ? readdirSync(outbox).filter((file) => file.endsWith(CALL)) : [];
  const place = Math.max(0, ...waiting.map((file) => Number.parseInt(file, 10) || 0)) + 1;
  const base = join(outbox, `${String(place).padStart(6, '0')}-${randomUUID()}`);
  createWhole(base + CALL, JSON.stringify(call));
  return base;
}

/** Has the team's server run a command, and returns its result. */
export async function callThrough(
  outbox: string,
  role: string,
  name: string,
  input: Record<string, unknown>,
): Promise<unknown> {
  requireAllowed(name, input);
  const base = leaveCall(outbox, { role, name, input });
  await until(() => existsSync(base + ANSWER) || !existsSync(join(outbox, CONNECTED_FILE)), PATIENCE_MS);

  if (createWhole(base + ANSWER, '')) {
    if (isWriting(name))
      throw new Accepted(
        'The team is out of reach. This is kept, and goes through once the link is back. Do not run it again.',
      );
    for (const extension of [CALL, ANSWER]) rmSync(base + extension, { force: true });
    throw new UserError(
      'The team is out of reach, so this cannot be answered now. Your tickets are files that you can read.',
    );
  }
  const answer: CallAnswer = JSON.parse(readFileSync(base + ANSWER, 'utf8'));
  // In this order, so that a worker which was killed before it could remove the call does not find it unanswered.
  for (const extension of [CALL, ANSWER]) rmSync(base + extension, { force: true });
  if (answer.refusal) throw new (answer.refusal.exitCode === 2 ? UsageError : UserError)(answer.refusal.message);
  if (!('output' in answer)) throw new Accepted('It has gone through.');
  return answer.output;
}
