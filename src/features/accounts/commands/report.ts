import * as z from 'zod';
import { requireTicket } from '../../../board/lookup.ts';
import { isRun } from '../../../board/system.ts';
import { duration } from '../../../config/schema/values.ts';
import { defineCommand } from '../../../team/command.ts';
import { type Report, reportOf } from '../report.ts';
import { asMarkdown, asText } from './layout.ts';
import { sectionsOf } from './sections.ts';

export const report = defineCommand({
  name: 'report',
  summary: 'Show the time, tokens and money that the work took, and the load on each role',
  where: 'files',
  readOnly: true,
  input: z.object({
    ticket: z.string().optional().describe("only this change, or this ticket's thread"),
    since: z.string().pipe(duration).optional().describe('only this last stretch of time, such as 12h'),
    markdown: z.boolean().default(false).describe('print it as Markdown'),
  }),
  positional: ['ticket'],
  run({ ticket, since }, { project, allRecords, caller }): Report {
    const projectState = { ...allRecords(), project };
    const now = Date.now();
    const entry = ticket === undefined ? undefined : requireTicket(projectState.board, ticket, caller);
    const change = entry && isRun(entry) ? entry.id : undefined;
    return reportOf(projectState, { thread: entry?.thread, change, since: since && now - since, now });
  },
  print: (figures, given) => (given?.markdown ? asMarkdown : asText)(sectionsOf(figures)),
});
