import * as z from 'zod';
import { summarize, type TicketSummary } from '../../api/tickets.ts';
import { nearMissesOf } from '../../board/near-misses.ts';
import { columns } from '../../support/columns.ts';
import { plural } from '../../support/text.ts';
import { defineCommand } from '../../team/command.ts';
import { dirOption, sourceOf, waitingReasons } from './source.ts';

export const tickets = defineCommand({
  name: 'tickets',
  summary: 'List the tickets, and why any of them waits',
  where: 'anywhere',
  readOnly: true,
  mcp: 'anyone',
  input: z.object({
    all: z.boolean().optional().describe('include the archive'),
    dir: dirOption,
    json: z.boolean().optional(),
  }),
  async run({ all, dir, json }, { cwd, write }): Promise<TicketSummary[]> {
    const { root, project, ...source } = sourceOf(dir, cwd);
    const records = source.records();
    const waiting = project ? await waitingReasons(project, records) : new Map();
    const missed = nearMissesOf(records).filter(({ archived }) => !archived).length;
    if (missed > 0 && !json) write(`${plural(missed, 'file')} cannot be routed. \`agentteam lint\` says why.\n`);
    const shown = [...records.board.values()].filter(({ ticket }) => all || !ticket.archived);
    return shown.map((entry) => summarize(entry, root, waiting));
  },
  print: (summaries) => (summaries.length > 0 ? columns(summaries.map(toRow)) : 'There are no tickets.'),
});

function toRow({ id, kind, state, verdict, title, waiting }: TicketSummary): string[] {
  return [id, state ?? (verdict ? `${kind} ${verdict}` : kind), waiting ? `${title}  (${waiting.detail})` : title];
}
