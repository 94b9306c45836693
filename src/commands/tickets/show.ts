import * as z from 'zod';
import { summarize, type TicketDetail } from '../../api/tickets.ts';
import { requireTicket } from '../../board/lookup.ts';
import { isRun } from '../../board/system.ts';
import { type Change, describeChange, listChanges } from '../../features/changes/index.ts';
import { defineCommand } from '../../team/command.ts';
import { ticketArgument } from '../../team/command-arguments.ts';
import { waitingReasons } from './source.ts';

export const show = defineCommand({
  name: 'show',
  summary: 'Print a ticket, or a change',
  where: 'files',
  readOnly: true,
  mcp: 'anyone',
  input: z.object({ ticket: ticketArgument }),
  positional: ['ticket'],
  async run({ ticket }, call): Promise<TicketDetail & { change?: Change }> {
    const records = call.records();
    const entry = requireTicket(records.board, ticket, call.caller);
    const summary = summarize(entry, call.project.root, await waitingReasons(call.project, records));
    const change = isRun(entry)
      ? ((await listChanges(call)).find(({ id }) => id === entry.id) ??
        describeChange(entry, { ...records, project: call.project }))
      : undefined;
    const { body, fields } = entry.ticket;
    return { ...summary, body, relays: typeof fields.relays === 'string' ? fields.relays : undefined, change };
  },
  print: ({ file, kind, from, to, state, verdict, status, waiting, warnings, body, change }) =>
    [
      file,
      [
        `${kind} from ${from || 'nobody named'}${to && ` to ${to}`}`,
        state,
        verdict,
        status && `says "${status}"`,
        waiting?.detail,
      ]
        .filter(Boolean)
        .join(' · '),
      ...(change ? changeLines(change) : []),
      ...warnings.map((warning) => `Warning: ${warning}`),
      '',
      body.trim(),
    ].join('\n'),
});

function changeLines({ state, detail, workflow, branch, base, head, after, checks, url }: Change): string[] {
  return [
    `Change: ${state}${detail && ` · ${detail}`} · ${workflow} workflow`,
    branch &&
      `Branch: ${branch}${head ? ` at ${head.slice(0, 7)}` : ''}, for ${base}${after ? `, after ${after}` : ''}`,
    checks.length > 0 && `Checks: ${checks.join(', ')}`,
    url,
  ].filter((line) => typeof line === 'string');
}
