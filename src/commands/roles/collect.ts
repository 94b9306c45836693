import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { summarize, type TicketDetail } from '../../api/tickets.ts';
import { isOpenQuestion } from '../../board/entry.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import { UserError } from '../../support/errors.ts';
import { defineCommand } from '../../team/command.ts';
import { isPerson, reaches } from '../../tickets/address.ts';
import { requireRunner } from './role-argument.ts';

const LONGEST_WAIT_MS = 1000;

interface Collected {
  /** The next ticket, or else the task in hand. */
  ticket: TicketDetail | null;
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
  input: z.object({}),
  async run(_, call): Promise<Collected> {
    const { team, project, caller } = call;
    if (isPerson(caller)) throw new UserError('Only a role collects tickets. Set AGENTTEAM_ROLE, or use `mcp --role`.');
    const runner = requireRunner(call, caller);
    const { id: role, folder } = runner.role;
    if (!runner.agent.collects) throw new UserError(`${role} has a pane, and its tickets are typed there.`);

    // A ticket that was written a moment ago does not count yet, and nothing would bring this role back for it.
    const { board, now } = team.refresh();
    const waits = [...board.values()].map(({ ticket }) => (reaches(ticket.to, role) ? ticket.completeAt - now : 0));
    await sleep(Math.max(0, ...waits.filter((wait) => wait > 0 && wait <= LONGEST_WAIT_MS)) + 2);
    const fresh = await team.collect(runner);
    const state = team.refresh();
    const entry = fresh ? (state.board.get(fresh.id) ?? fresh) : currentTasks(state).get(role);
    if (!entry) {
      const held = [...state.waiting].filter(([id]) => reaches(state.board.get(id)?.ticket.to ?? '', role));
      const reasons = held.map(([id, { detail }]) => `\n${id} waits: ${detail}`).join('');
      return { ticket: null, again: false, next: `Nothing is ready for ${role}.${reasons}` };
    }
    const ticket = { ...summarize(entry, project.root, state.waiting), body: entry.ticket.body };
    const task = `Do this task in ${folder}, then reply to ${entry.id} with a verdict.`;
    const other = isOpenQuestion(entry) ? `Answer this with a reply to ${entry.id}.` : 'This needs no answer.';
    return { ticket, again: !fresh, next: entry.kind === 'task' ? task : `${other} Then collect again.` };
  },
  print({ ticket, again, next }) {
    if (!ticket) return next;
    const head = `${ticket.id}: ${ticket.kind} from ${ticket.from}${ticket.verdict ? `, ${ticket.verdict}` : ''}`;
    return [again ? `Still in hand. ${head}` : head, ticket.body.trim(), next].join('\n\n');
  },
});
