import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { summarize, type TicketDetail } from '../../api/tickets.ts';
import type { Entry } from '../../board/entry.ts';
import { EXTERNAL } from '../../config/schema/external.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import { instructionFor } from '../../routing/ticket-text.ts';
import { UserError } from '../../support/errors.ts';
import { defineCommand } from '../../team/command.ts';
import { isPerson, reaches } from '../../tickets/address.ts';
import { requireRunner } from './role-argument.ts';

const LONGEST_WAIT_MS = 1000;

interface Collected {
  /** The next ticket, or else the task in hand. */
  ticket: TicketDetail | null;
  /** With `batch`: every ticket that came, that one too, in reading order, each with what it asks for. */
  batch?: (TicketDetail & { next: string })[];
  /** With `batch`: the line that a pane would have been typed. */
  prompt?: string;
  /** With `batch`: where the role works, from which that line's paths start. */
  folder?: string;
  /** The ticket was collected before. */
  again: boolean;
  /** What is to be done now. */
  next: string;
}

export const collect = defineCommand({
  name: 'collect',
  summary: 'Take your next ticket, as a role with no pane. With nothing new, it gives the task in hand again',
  where: 'server',
  mcp: 'roles',
  input: z.object({
    batch: z
      .boolean()
      .default(false)
      .describe('take all that one prompt would bring to a pane, and only when it would'),
  }),
  async run({ batch }, call): Promise<Collected> {
    const { team, project, caller } = call;
    if (isPerson(caller)) throw new UserError('Only a role collects tickets. Set AGENTTEAM_ROLE, or use `mcp --role`.');
    const runner = requireRunner(call, caller);
    const { id: role, folder } = runner.role;
    // Its worktree may still be being prepared.
    if (runner.role.agent === EXTERNAL && !runner.agent.collects) {
      return { ticket: null, again: false, next: `${role} is not ready yet: ${runner.view.why}. Collect again soon.` };
    }
    if (!runner.agent.collects) throw new UserError(`${role} has a pane, and its tickets are typed there.`);

    // A ticket that was written a moment ago does not count yet, and nothing would bring this role back for it.
    const { board, now } = team.refresh();
    const waits = [...board.values()].map(({ ticket }) => (reaches(ticket.to, role) ? ticket.completeAt - now : 0));
    await sleep(Math.max(0, ...waits.filter((wait) => wait > 0 && wait <= LONGEST_WAIT_MS)) + 2);
    const fresh = await team.collect(runner, { batch });
    const state = team.refresh();
    const entry = fresh ? state.board.get(fresh.first) : currentTasks(state).get(role);
    if (!entry) {
      const held = [...state.waiting].filter(([id]) => reaches(state.board.get(id)?.ticket.to ?? '', role));
      const reasons = held.map(([id, { detail }]) => `\n${id} waits: ${detail}`).join('');
      return { ticket: null, again: false, next: `Nothing is ready for ${role}.${reasons}` };
    }
    const detailOf = (it: Entry): TicketDetail => ({
      ...summarize(it, project.root, state.waiting),
      body: it.ticket.body,
    });
    const nextFor = (it: Entry): string =>
      it.kind === 'task'
        ? `Do this task in ${folder}, then reply to ${it.id} with a verdict.`
        : instructionFor(it, role);
    const next = entry.kind === 'task' ? nextFor(entry) : `${nextFor(entry)} Then collect again.`;
    const collected = { ticket: detailOf(entry), again: !fresh, next };
    if (!batch || !fresh) return collected;
    const all = fresh.tickets.flatMap((id) => state.board.get(id) ?? []);
    return {
      ...collected,
      batch: all.map((it) => ({ ...detailOf(it), next: nextFor(it) })),
      prompt: fresh.prompt,
      folder: runner.role.folder,
    };
  },
  print({ ticket, batch, again, next }) {
    if (!ticket) return next;
    const texts = (batch ?? [{ ...ticket, next }]).flatMap(({ id, kind, from, verdict, body, next: wanted }) => [
      `${again ? 'Still in hand. ' : ''}${id}: ${kind} from ${from}${verdict ? `, ${verdict}` : ''}`,
      body.trim(),
      wanted,
    ]);
    return texts.join('\n\n');
  },
});
