import * as z from 'zod';
import type { CommandCall } from '../../api/contract.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { quote } from '../../team/notes.ts';
import { sameAddress } from '../../tickets/address.ts';
import { titled } from '../../tickets/content.ts';
import { isWriting, requireAllowed, WRITE_FILE } from './allowed-commands.ts';
import type { CallAnswer } from './contract.ts';
import { HostHistory } from './history.ts';
import { commandForFile, requireOwnTickets } from './own-tickets.ts';

const callSchema = z.object({
  id: z.string().regex(/^[\w-]{1,64}$/),
  role: z.string(),
  name: z.string().max(64),
  input: z.record(z.string(), z.unknown()),
  /** The role is no longer waiting for the answer. */
  late: z.boolean(),
});

type RoleCall = z.output<typeof callSchema>;

interface CallContext {
  team: LiveTeam;
  host: string;
  runCommand(call: CommandCall): Promise<unknown>;
  /** Brings a role's files here. */
  fetch(role: string): Promise<void>;
}

/** Runs a command for one of a host's roles, as that role. One that writes is run once, however often it arrives. */
export async function answerCall(context: CallContext, given: unknown): Promise<CallAnswer> {
  const { team, host, runCommand } = context;
  const call = callSchema.safeParse(given).data;
  if (!call) return { refusal: { message: 'This is no command.', exitCode: 2 } };
  const { id, role, name, input } = call;
  if (!team.store.getState().project.roles.some((it) => it.id === role && it.host === host))
    return { refusal: { message: `${role} is no role of ${host}.`, exitCode: 1 } };
  if (isWriting(name) && wasCarriedOut(team, call)) return {};
  // Whoever reads a reply must find the work that it speaks of.
  if (name === 'reply' || name === 'diff' || name === WRITE_FILE) await context.fetch(role);

  const note = (stage: 'done' | 'refused'): void => {
    if (isWriting(name)) team.record({ type: 'host-call', role, call: id, stage });
  };
  if (
    isWriting(name) &&
    !team.recordFirst({ type: 'host-call', role, call: id, stage: 'begun', newest: newestFrom(team, role) })
  )
    throw new Error('The journal cannot be written.');
  try {
    const state = team.refresh();
    const command = name === WRITE_FILE ? commandForFile(state, role, input) : { name, input };
    requireAllowed(command.name, command.input);
    requireOwnTickets(state, role, command);
    const output = await runCommand({ ...command, caller: role });
    note('done');
    return { output };
  } catch (error) {
    note('refused');
    if (call.late && isWriting(name)) reportRefusal(team, call, messageOf(error));
    return { refusal: { message: messageOf(error), exitCode: error instanceof UserError ? error.exitCode : 1 } };
  }
}

function wasCarriedOut(team: LiveTeam, { id, role }: RoleCall): boolean {
  const last = team.store.getState().history.of(HostHistory).lastCalls.get(role);
  if (last?.call !== id) return false;
  // A server that was killed may have written the ticket, and not the line after it.
  return last.stage === 'done' || (last.stage === 'begun' && newestFrom(team, role) > (last.newest ?? 0));
}

function newestFrom(team: LiveTeam, role: string): number {
  let newest = 0;
  for (const { ticket } of team.refresh().board.values())
    if (sameAddress(ticket.from, role) && !ticket.fields.written_by) newest = Math.max(newest, ticket.modified);
  return newest;
}

function reportRefusal(team: LiveTeam, { id, role, name }: RoleCall, message: string): void {
  const title =
    name === WRITE_FILE ? 'A ticket that you wrote was not taken' : `Your \`agentteam ${name}\` did not go through`;
  const body = `The team refused it when it arrived. Correct it, and run \`agentteam ${name === WRITE_FILE ? 'reply' : name}\`.\n\n${quote(message)}`;
  team.postOnce(`refused ${role} ${id}`, () => ({ to: role, fields: { type: 'note' }, body: titled(title, body) }));
}
