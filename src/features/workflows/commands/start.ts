import * as z from 'zod';
import { requireTicket } from '../../../board/lookup.ts';
import { defineCommand } from '../../../team/command.ts';
import { bodyOption, sent } from '../../../team/command-arguments.ts';
import { requestRun } from '../request.ts';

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
  }),
  positional: ['workflow', 'title'],
  run({ workflow, title, body, category, parent }, { project, records, caller }) {
    const fields = {
      category: category.length > 0 ? category : undefined,
      parent: parent && requireTicket(records().board, parent).id,
    };
    return sent(project, requestRun(project, { from: caller, workflow, title, body, fields }));
  },
  print: ({ file }) => file,
});
