import * as z from 'zod';
import { messageOf } from '../support/errors.ts';
import { inert } from '../support/text.ts';
import { defineCommand } from '../team/command.ts';

export const serve = defineCommand({
  name: 'serve',
  summary: 'Run the server in the foreground, as a service manager wants it',
  where: 'files',
  personOnly: true,
  input: z.object({
    owner: z.coerce.number().int().positive().optional().describe('stop when this process has ended'),
  }),
  async run({ owner }, { project }): Promise<never> {
    const [server, { LOCK_TAKEN }] = await Promise.all([import('../server/server.ts'), import('../api/launcher.ts')]);
    // However it ends, the process must too: it holds the project's lock.
    const served = await server.serve(project, owner).catch((error) => {
      console.error(inert(messageOf(error)));
      process.exit(1);
    });
    if (!served) console.error('This project has a server already.');
    process.exit(served ? 0 : LOCK_TAKEN);
  },
});
