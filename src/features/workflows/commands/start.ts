import * as z from 'zod';
import { requireTicket } from '../../../board/lookup.ts';
import type { Project } from '../../../config/project.ts';
import { workflowsOf } from '../../../config/solo.ts';
import { defineCommand } from '../../../team/command.ts';
import { bodyOption, printSent, sent } from '../../../team/command-arguments.ts';
import { isPerson, reaches } from '../../../tickets/address.ts';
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
    const written = requestRun(project, { from: caller, workflow, title, body, fields });
    return { ...sent(project, written), next: isPerson(caller) ? undefined : afterStart(project, workflow, caller) };
  },
  print: printSent,
});

function afterStart(project: Project, workflow: string, caller: string): string {
  const steps = workflowsOf(project)[workflow]?.steps ?? [];
  const own = steps.filter(({ role }) => role && reaches(role, caller));
  const comes = [
    ...(own.length > 0 ? [`Your steps (${own.map(({ id }) => id).join(', ')})`, 'questions'] : ['Questions']),
    own.some(({ summary }) => summary) ? 'a failure' : 'the outcome',
  ];
  const list = `${comes.slice(0, -1).join(', ')} and ${comes.at(-1)}`;
  return `It now runs by itself. ${list} come as prompts, so end your turn when you have started all that you can.`;
}
