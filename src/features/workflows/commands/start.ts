import * as z from 'zod';
import { requireTicket } from '../../../board/lookup.ts';
import { defineCommand } from '../../../team/command.ts';
import { bodyOption, sent } from '../../../team/command-arguments.ts';
import { requestRun, stackedOn } from '../request.ts';

export const start = defineCommand({
  name: 'start',
  summary: 'Start a workflow',
  where: 'files',
  mcp: 'anyone',
  input: z.object({
    workflow: z.string().describe('its name in the config'),
    title: z.string().trim().min(1, 'it must not be empty').describe('what is wanted, in one line'),
    body: bodyOption,
    category: z.array(z.string()).default([]).describe('a word that brings in steps with `when` (may be repeated)'),
    parent: z.string().optional().describe('the task that this is part of'),
    after: z.string().optional().describe('a change to wait for and to build on'),
  }),
  positional: ['workflow', 'title'],
  run({ workflow, title, body, category, parent, after }, { project, records, caller }) {
    const fields = {
      category: category.length > 0 ? category : undefined,
      parent: parent && requireTicket(records().board, parent).id,
      ...(after !== undefined && stackedOn(records().board, after)),
    };
    return sent(project, requestRun(project, { from: caller, workflow, title, body, fields }));
  },
  print: ({ file }) => file,
});
