import { z } from 'zod';
import { defineCommand } from '../team/command.ts';
import { becomeHost } from './processes.ts';

export const serve = defineCommand({
  name: 'serve',
  summary: 'Run the team in the foreground, as a service manager wants it',
  where: 'anywhere',
  personOnly: true,
  input: z.object({
    owner: z.coerce.number().int().positive().optional().describe('stop when this process has ended'),
  }),
  run: ({ owner }, { cwd }) => becomeHost(cwd, owner),
});
