import { requireSameProtocol, requireServer } from '../api/client.ts';
import { Disconnected } from '../api/connection.ts';
import * as contract from '../api/contract.ts';
import { requireRoot } from '../api/current-root.ts';
import { OUTBOX_VARIABLE } from '../api/environment.ts';
import { DamagedIndex } from '../board/index-file.ts';
import { roleIds } from '../config/project.ts';
import { loadOutbox } from '../features/hosts/index.ts';
import { loadProject, readAllRecords, readRecords } from '../features/load.ts';
import { UsageError, UserError } from '../support/errors.ts';
import type { Call, Command } from '../team/command.ts';
import type { LiveTeam } from '../team/live-team.ts';
import { ADMIN, isPerson } from '../tickets/address.ts';

/** Who is running this process. */
export function callerOfProcess(): string {
  return process.env.AGENTTEAM_ROLE || ADMIN;
}

/** Runs a command from outside the server, which it reaches only if it must. */
export async function execute(command: Command, given: unknown, call: Call): Promise<unknown> {
  try {
    return await executeOnce(command, given, call);
  } catch (error) {
    // A damaged index has been removed by now, and a server that met it is starting again.
    if (!command.readOnly || !(error instanceof DamagedIndex || error instanceof Disconnected)) throw error;
    return executeOnce(command, given, call);
  }
}

async function executeOnce(command: Command, given: unknown, call: Call): Promise<unknown> {
  const input = admit(command, given, call.caller);
  const outbox = process.env[OUTBOX_VARIABLE];
  if (outbox)
    return (await loadOutbox()).callThrough(outbox, call.caller, command.name, given as Record<string, unknown>);
  if (command.where === 'anywhere') return command.run(input, call);
  const root = requireRoot(call.cwd);
  if (command.where === 'files') {
    const project = loadProject(root);
    const records = () => readRecords(project.workspace, roleIds(project));
    const allRecords = () => readAllRecords(project.workspace, roleIds(project));
    return command.run(input, { ...call, project, records, allRecords });
  }
  const client = await requireServer(root);
  requireSameProtocol(client);
  const env = command.takesEnvironment ? process.env : undefined;
  return client.rpc
    .sendRequest(contract.command, { name: command.name, input: given, caller: call.caller, env })
    .finally(client.close);
}

/** Runs a command inside the server, on the team as it stands there. */
export async function executeLive(
  command: Command,
  { input: given, caller, env }: contract.CommandCall,
  team: LiveTeam,
): Promise<unknown> {
  if (command.where === 'anywhere' || command.shellOnly)
    throw new UsageError(`Run \`agentteam ${command.name}\` from a shell.`);
  const input = admit(command, given, caller);
  const { project } = team.store.getState();
  const records = () => team.refresh();
  const allRecords = () => {
    const state = records();
    return state.board.older ? readAllRecords(project.workspace, roleIds(project)) : state;
  };
  const call = { caller, cwd: project.root, write: () => {}, project, records, allRecords, team, env };
  const output = await command.run(input, call);
  team.refresh();
  return output;
}

function admit(command: Command, given: unknown, caller: string): Record<string, unknown> {
  if (command.personOnly && !isPerson(caller)) {
    throw new UserError(`Only the person may run \`agentteam ${command.name}\`, and you are ${caller}. Ask them.`);
  }
  const parsed = command.input.safeParse(given);
  if (parsed.success) return parsed.data;
  throw new UsageError(parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('\n'));
}
