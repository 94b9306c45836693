import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { callCommand, requireSameProtocol, requireServer } from '../../api/client.ts';
import { isClosed } from '../../board/entry.ts';
import { requireRole } from '../../config/project.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import type { Waiting } from '../../routing/plan-input.ts';
import { until } from '../../support/polling.ts';
import { defineCommand, type FilesCall, type ServerCall } from '../../team/command.ts';
import { printSent, type Sent, sent } from '../../team/command-arguments.ts';
import { interruptTurn, promptTyped } from '../../team/interrupt.ts';
import { writeNote } from '../../team/notes.ts';
import { isPerson } from '../../tickets/address.ts';
import { waitingReasons } from '../tickets/source.ts';
import { requireRunner, roleArgument } from './role-argument.ts';

const TITLE_LENGTH = 80;
/** Long enough for an interrupt that is missed once, and for the prompt after it. */
const RECEIPT_WAIT_MS = 10_000;
/** The server takes no ticket for whole before it has been left alone for a moment. */
const WRITTEN_MS = 150;

interface Told extends Sent {
  role: string;
  interrupted: boolean;
  /** Why the role does not have it yet. Null once it has, or is being typed the prompt. */
  waiting: Waiting | null;
  /** The same in a sentence. */
  next: string;
}

export const tell = defineCommand({
  name: 'tell',
  summary: 'Say something to a role, at its next tool call where its agent has a way, or else when it is at rest',
  where: 'files',
  input: z.object({
    role: roleArgument,
    text: z.string().trim().min(1, 'it must not be empty').describe('the words'),
    now: z.boolean().default(false).describe('interrupt its turn, and deliver them at once'),
  }),
  positional: ['role', 'text'],
  async run({ role: address, text, now }, call): Promise<Told> {
    const { id: role } = requireRole(call.project, address);
    if (now) return 'team' in call ? tellNow(call as ServerCall, role, text) : askServer(call, role, text);
    const note = write(call, role, text);
    await sleep(WRITTEN_MS);
    return report(call, note, role, false);
  },
  print: printSent,
});

/** The note goes on the thread of the role's task, so that whoever works on that later sees it too. */
function write({ project, records, caller }: FilesCall, to: string, text: string): Sent {
  const now = records();
  const about =
    currentTasks(now).get(to) ??
    [...now.board.values()].findLast((it) => it.holder === to && it.kind === 'task' && !isClosed(it));
  const title = [...(text.split('\n', 1)[0] ?? '')].slice(0, TITLE_LENGTH).join('');
  return sent(project, writeNote(project, { from: caller, to, about, title, body: title === text ? '' : text }));
}

/** Only the server can write the note and interrupt in one step. Apart, the interrupt could hit the note's own turn. */
async function askServer({ project, caller }: FilesCall, role: string, text: string): Promise<Told> {
  const client = await requireServer(project.root);
  requireSameProtocol(client);
  return callCommand(client, 'tell', { role, text, now: true }, caller).finally(client.close) as Promise<Told>;
}

async function tellNow(call: ServerCall, role: string, text: string): Promise<Told> {
  const { team, caller } = call;
  const runner = requireRunner(call, role);
  await promptTyped(runner);
  const note = write(call, role, text);
  if (isPerson(caller)) team.record({ type: 'released', ticket: note.id });
  const interrupted = await interruptTurn(team, runner, { goOn: false });
  const isSettled = (): boolean => {
    const { history, waiting } = team.store.getState();
    const shown = waiting.get(note.id)?.reason ?? 'working';
    // The plan may be a moment behind the pane, whose box held our own text.
    const reason = shown === 'draft' && !runner.view.draft ? 'busy' : shown;
    return (
      Boolean(history.deliveries.get(note.id, role)?.receipt) ||
      !(runner.delivering || ['working', 'busy'].includes(reason))
    );
  };
  await until(isSettled, RECEIPT_WAIT_MS);
  return report(call, note, role, interrupted);
}

async function report(call: FilesCall, note: Sent, role: string, interrupted: boolean): Promise<Told> {
  const records = call.records();
  const delivery = records.history.deliveries.get(note.id, role);
  const found = (await waitingReasons(call.project, records)).get(note.id) ?? null;
  // The prompt that keeps the role busy is this very one.
  const waiting = delivery && (found?.reason === 'busy' || found?.reason === 'working') ? null : found;
  const arrival = delivery?.receipt ? `${role} has it.` : `It is on its way to ${role}.`;
  const next = `${interrupted ? `Interrupted ${role}. ` : ''}${waiting ? `It waits: ${waiting.detail}.` : arrival}`;
  return { ...note, role, interrupted, waiting, next };
}
