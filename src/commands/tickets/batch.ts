import * as z from 'zod';
import { requireRole } from '../../config/project.ts';
import { ticketsSeenFrom } from '../../config/schema/git.ts';
import { ticketsAsText } from '../../routing/ticket-text.ts';
import { UserError } from '../../support/errors.ts';
import { defineCommand } from '../../team/command.ts';
import { isPerson } from '../../tickets/address.ts';

/** Agents cut a command's output, some at little more than this. */
const MAX_TEXT = 12_000;

export const batch = defineCommand({
  name: 'batch',
  summary: 'Print the tickets that came in one prompt, in order, each with what it asks for',
  where: 'files',
  readOnly: true,
  input: z.object({ id: z.string().describe('the id that the prompt gives') }),
  positional: ['id'],
  run({ id }, { project, records, caller }) {
    const { board, history } = records();
    const tickets = history.deliveries.batches.get(id);
    if (!tickets) throw new UserError(`There is no recent batch ${id}. \`agentteam tickets\` lists the tickets.`);
    const entries = tickets.flatMap((ticket) => board.get(ticket) ?? []);
    const reader = isPerson(caller) ? history.deliveries.holderOf(tickets.at(-1) ?? '') : caller;
    const role = requireRole(project, reader ?? caller);
    return { tickets, text: ticketsAsText(entries, role.id, ticketsSeenFrom(project, role), MAX_TEXT) };
  },
  print: ({ text }) => text,
});
