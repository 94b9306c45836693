import * as z from 'zod';
import { defineCommand } from '../../team/command.ts';
import { chosenRoles, roleOrAll } from './role-argument.ts';

export const resume = defineCommand({
  name: 'resume',
  summary: 'Let deliveries to a paused role go on',
  where: 'server',
  personOnly: true,
  input: z.object({ role: roleOrAll }),
  positional: ['role'],
  run({ role }, { project, team }) {
    const resumed = chosenRoles(project, role);
    team.record(...resumed.map((id) => ({ type: 'resumed' as const, role: id })));
    return { resumed };
  },
  print: ({ resumed }) => `Resumed ${resumed.join(', ')}.`,
});
