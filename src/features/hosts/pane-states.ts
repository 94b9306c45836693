// What a host says of its panes, checked before the server acts on it or journals it.
import * as z from 'zod';
import type { RoleState } from '../../agents/profile.ts';
import type { PaneState } from '../../api/host.ts';
import { inert } from '../../support/text.ts';
import type { Sign } from './secret.ts';

const LONGEST_TEXT = 2000;

const STATES: { [State in Exclude<RoleState, 'unreachable'>]: State } = {
  starting: 'starting',
  idle: 'idle',
  working: 'working',
  asking: 'asking',
  limited: 'limited',
  error: 'error',
  unknown: 'unknown',
  exited: 'exited',
  stopped: 'stopped',
};

export const hostText = z.string().transform((text) => inert(text.slice(0, LONGEST_TEXT)));

/** Whose a memo is: the request that carried it, the role, and the id of the prompt or message. */
type Owner = [method: string, role: string, id?: string];

/** The server journals what a memo says, such as which tickets were delivered. So a host may return one, and not write one. */
export function seal(sign: Sign, owner: Owner, memo: unknown): { text: string; signature: string } {
  const text = JSON.stringify(memo);
  return { text, signature: sign([...owner, text].join('\n')) };
}

function unseal(sign: Sign, owner: Owner, sealed: unknown): unknown {
  const { text, signature } = z.object({ text: z.string(), signature: z.string() }).parse(sealed);
  if (signature !== sign([...owner, text].join('\n'))) throw new Error('it sent a memo that is not ours');
  return JSON.parse(text);
}

export interface Reader {
  sign: Sign;
  /** What turns a time of the host's into one of ours. */
  clockOffset: number;
  /** Goes before each process tag, so that none can stand for a process of this machine. */
  tagPrefix: string;
}

/** Returns the way to read a pane's state. It throws on one that is not. */
export function stateReader({ sign, clockOffset, tagPrefix }: Reader): (state: unknown) => PaneState {
  // Zero means never.
  const time = z
    .number()
    .nonnegative()
    .max(8e15)
    .transform((at) => at && at + clockOffset);
  const id = z.uuid();
  const submit = z.object({ id, prompt: hostText, memo: z.unknown() });
  const offer = z.object({ id, text: hostText, summary: hostText, memo: z.unknown() }).nullable();
  const exit = z.object({ cause: hostText, output: hostText, midTurn: z.boolean() }).nullable();
  // A pane host outlives an upgrade, so a field that is added here must be optional.
  const schema = z.object({
    role: z.string(),
    state: z.enum(STATES),
    why: hostText,
    since: time,
    hasBox: z.boolean(),
    draft: z.boolean(),
    typedAt: time,
    enteredAt: time,
    outputAt: time,
    busySince: time.nullable(),
    backgroundSince: time.nullish(),
    workedAt: time,
    limitedAt: time,
    startup: z.object({ ready: z.boolean(), over: z.boolean(), inDialog: z.boolean() }),
    process: z
      .object({
        pid: z.number(),
        tag: id.transform((tag) => tagPrefix + tag),
        startedAt: time,
        memo: z.unknown(),
        exit,
      })
      .nullable(),
    submitting: submit.nullable(),
    taken: submit.extend({ receipt: z.enum(['verified', 'unverified']) }).nullable(),
    mailbox: z.object({ open: z.boolean(), offered: offer, heard: offer }),
  } satisfies Record<keyof PaneState, z.ZodType>);

  return (given) => {
    const state = schema.parse(given);
    const { role, process, submitting, taken, mailbox } = state;
    if (process) process.memo = unseal(sign, ['start', role], process.memo);
    for (const it of [submitting, taken]) if (it) it.memo = unseal(sign, ['submit', role, it.id], it.memo);
    for (const it of [mailbox.offered, mailbox.heard]) if (it) it.memo = unseal(sign, ['offer', role, it.id], it.memo);
    return state;
  };
}
